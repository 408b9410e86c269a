"""Aims schemathesis at real sessions, sheets and cells, so that its requests get past the 404s."""

import functools
import os
import zlib

import requests
import schemathesis

SHEET = "Payroll"
PLACES = {"row", "column", "top", "left", "bottom", "right"}
BLOCK = {"top": 0, "left": 0, "formulas": [[45, "=IF(A1>40,1,0)"]], "values": [[45, 1]]}
IN_EXCEL = {"name": "b", "workbook": {"sheets": [{"name": SHEET, "blocks": [BLOCK]}]}}


@functools.cache
def session(in_excel):
    client = requests.Session()
    client.trust_env = False
    answer = client.post(
        os.environ["CROSSFOOT_URL"] + ("/api/v1/sessions" if in_excel else "/api/v1/demo"),
        headers={"Authorization": "Bearer " + os.environ["CROSSFOOT_TOKEN"]},
        json=IN_EXCEL,
    )
    return answer.json()["id"]


def on_the_sheet(value, key=None):
    """Names the real sheet, and brings three in four rows and columns among its cells."""
    if isinstance(value, dict):
        return {name: on_the_sheet(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [on_the_sheet(item) for item in value]
    if key == "sheet" and isinstance(value, str):
        return SHEET
    if key in PLACES and type(value) is int and value % 4 != 3:
        return (value + 5) % 15
    return value


@schemathesis.hook
def before_call(context, case, kwargs):
    path = case.operation.path
    if "{id}" not in path or (case.method, path) == ("DELETE", "/api/v1/sessions/{id}"):
        return
    either = zlib.crc32(ascii(case.body).encode()) % 3 == 0
    case.path_parameters["id"] = session(path.endswith(("/edits", "/workbook")) or either)
    if isinstance(case.query, dict):
        case.query = on_the_sheet({k: v for k, v in case.query.items() if k != "revision"})
    if isinstance(case.body, dict):
        case.body = on_the_sheet(case.body)
