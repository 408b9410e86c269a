//! The tools. Their parameters are read from the command line's own definition, so they cannot drift from it.

use std::any::TypeId;
use std::num::NonZeroUsize;
use std::path::Path;
use std::time::Duration;

use clap::{Arg, ArgAction, Command};
use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use serde_json::{Value, json};

use super::paging;
use crate::Outcome;

/// `sign-off` is left out: that is for a person to do.
const DESCRIPTIONS: [(&str, &str); 13] = [
    (
        "overview",
        "Start here with a workbook that you do not know: its headline figures, inputs and own check cells, which sheet reads which, \
         and under `drivers` how far each headline moves when an input is 10% higher. It checks nothing. With a folder, it ranks the workbooks in it.",
    ),
    (
        "calc",
        "Recalculate a workbook and give the value of every formula, by address. Use `set` for a what-if. \
        `mismatches` differ from the values that Excel saved, and `unsupported` cannot be computed.",
    ),
    (
        "audit",
        "Take a first look at a workbook that has no tests. A finding of level `warning` is probably wrong, and may have a `fix`. \
        Finding nothing does not show that the workbook is right.",
    ),
    (
        "diff",
        "Compare two versions of a workbook. `changes` lists each edit once, as formula, input, definition or structure. \
        `bridges` splits the movement of each result among the changes. Use it to check an edit, with `fail_on` and `allow` to assert that nothing else changed.",
    ),
    (
        "explain",
        "Show how one cell comes by its value: each part of its formula, the value in terms of the inputs, and where an error arises.",
    ),
    (
        "debug",
        "Find why a figure is wrong. Give what is known, as `expect`: [\"Pay!I15=5500.87\"] or [\"Pay!I15=about 5,500\"], and cells that are `ok`. \
        Returns suspects and ranked fixes, each confirmed by recalculation. A fix that fits the figure may still be a coincidence: tell the user how sure the answer is. \
        `apply` with `output` writes a new copy with one fix.",
    ),
    (
        "test",
        "Run the workbook's tests file, or compare it with a list of right figures (`against`). `tally` counts the checks that passed, failed and could not run. \
        With no checks at all, it does not pass.",
    ),
    (
        "generate",
        "Propose values for a person to judge, with inputs that reach untested branches. `check` holds what the workbook computes now, which is not known to be right.",
    ),
    (
        "mutate",
        "Seed small faults, and list those that the workbook's tests would not notice. All tests must pass first.",
    ),
    (
        "rules",
        "List the rules that should hold for any inputs, and the workbook's own check cells that could be rules.",
    ),
    (
        "period",
        "Run all checks on a new period's data. Gives the bridge of each headline from an earlier file, the formulas that changed, the bad values, and the rows that came and went.",
    ),
    (
        "baseline",
        "Infer what is true of a workbook's values, and write that with its formulas to a new baseline file for `check`.",
    ),
    (
        "check",
        "Compare a workbook with a baseline file: the invariants that no longer hold, and the formulas that changed.",
    ),
];

/// These say nothing to a program, or would replace a file.
const LEFT_OUT: [&str; 4] = ["help", "json", "all", "force"];
/// Each names a file to write.
const OUTPUTS: [&str; 6] = ["output", "sheet", "adopt", "html", "junit", "sarif"];

pub struct CommandTool {
    pub name: &'static str,
    description: &'static str,
    parameters: Vec<Arg>,
}

pub fn of(mut commands: Command) -> Vec<CommandTool> {
    commands.build();
    let tool = |(name, description)| {
        let arguments = commands.find_subcommand(name)?.get_arguments();
        let mut parameters: Vec<Arg> =
            arguments.filter(|arg| !LEFT_OUT.contains(&key(arg).as_str())).cloned().collect();
        parameters.sort_by_key(Arg::get_index);
        Some(CommandTool { name, description, parameters })
    };
    DESCRIPTIONS.into_iter().filter_map(tool).collect()
}

fn key(arg: &Arg) -> String {
    arg.get_long().unwrap_or(arg.get_id().as_str()).replace('-', "_")
}

fn is_output(arg: &Arg) -> bool {
    OUTPUTS.contains(&key(arg).as_str())
}

fn schema(arg: &Arg) -> Value {
    let is = |type_id: TypeId| arg.get_value_parser().type_id() == type_id;
    let choices: Vec<_> =
        arg.get_possible_values().iter().map(|value| value.get_name().to_owned()).collect();
    let one = match arg.get_action() {
        ArgAction::SetTrue => json!({"type": "boolean"}),
        _ if !choices.is_empty() => json!({"type": "string", "enum": choices}),
        _ if is(TypeId::of::<u64>()) || is(TypeId::of::<NonZeroUsize>()) => {
            json!({"type": "integer"})
        }
        _ if is(TypeId::of::<f64>()) || is(TypeId::of::<Duration>()) => json!({"type": "number"}),
        _ => json!({"type": "string"}),
    };
    let mut schema = if matches!(arg.get_action(), ArgAction::Append) {
        json!({"type": "array", "items": one})
    } else {
        one
    };
    let help = arg.get_help().map(ToString::to_string).unwrap_or_default();
    let form = arg
        .get_value_names()
        .into_iter()
        .flatten()
        .find(|name| name.contains('='))
        .map(|form| format!(". Each is {form}"));
    let must_be_new = if is_output(arg) { ". The file must not exist yet" } else { "" };
    schema["description"] = json!(format!("{help}{}{must_be_new}", form.unwrap_or_default()));
    schema
}

impl CommandTool {
    pub fn describe(&self) -> Tool {
        let properties: JsonObject = self
            .parameters
            .iter()
            .map(|arg| (key(arg), schema(arg)))
            .chain(paging::parameters())
            .collect();
        let required: Vec<_> =
            self.parameters.iter().filter(|arg| arg.is_required_set()).map(key).collect();
        let object = |schema: Value| schema.as_object().cloned().unwrap_or_default();
        let input = json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false});
        let output = json!({"type": "object", "required": ["passed", "notes", "result", "more"], "properties": {
            "passed": {"type": "boolean"},
            "notes": {"type": "array", "items": {"type": "string"}},
            "result": {"description": "What the command prints with --json, or the part that `page_of` names"},
            "more": {"type": "array", "items": {"type": "object"}, "description": "The lists that were cut short, each with its `page_of`, `total` and next `offset`"},
        }});
        let annotations = ToolAnnotations::new()
            .read_only(!self.parameters.iter().any(is_output))
            .destructive(false)
            .open_world(false);
        Tool::new(self.name, self.description, object(input))
            .with_raw_output_schema(object(output).into())
            .with_annotations(annotations)
    }

    /// No value can be taken for an option: each is joined to its flag, or comes after `--`.
    pub fn command_line(&self, arguments: &JsonObject) -> Outcome<Vec<String>> {
        if let Some(unknown) =
            arguments.keys().find(|name| !self.parameters.iter().any(|arg| key(arg) == **name))
        {
            return Err(format!("{} has no parameter {unknown}", self.name).into());
        }
        let (mut line, mut files) =
            (vec![self.name.to_owned(), "--json".to_owned()], vec!["--".to_owned()]);
        for arg in &self.parameters {
            let values = match arguments.get(&key(arg)) {
                None | Some(Value::Null) if arg.is_required_set() => {
                    return Err(format!("{} needs {}", self.name, key(arg)).into());
                }
                None | Some(Value::Null | Value::Bool(false)) => continue,
                Some(Value::Array(values)) => &values[..],
                Some(value) => std::slice::from_ref(value),
            };
            for value in values {
                let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                if is_output(arg) && Path::new(&text).symlink_metadata().is_ok() {
                    return Err(format!(
                        "{text} is already there, and a tool writes only new files"
                    )
                    .into());
                }
                match arg.get_long() {
                    Some(flag) if *value == true => line.push(format!("--{flag}")),
                    Some(flag) => line.push(format!("--{flag}={text}")),
                    None => files.push(text),
                }
            }
        }
        Ok([line, files].concat())
    }
}
