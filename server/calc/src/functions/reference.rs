//! Functions that give references or look at them, and read no values.

use std::ops::RangeInclusive;

use crossfoot_formula::{MAX_COLUMNS, MAX_ROWS, column_name, quote_sheet};
use crossfoot_workbook::{Area, Cell, ErrorKind, Mode, Value};

use super::Function;
use super::support::{Args, Fallible, Grid, require, single};
use crate::{Array, Context, Operand, Outcome};

pub const ROWS: &[Function] = &[
    Function::new("ADDRESS", 2, "vvvvv", address),
    Function::new("AREAS", 1, "p", areas),
    Function::new("COLUMN", 0, "p", column),
    Function::new("COLUMNS", 1, "p", |_, args| Ok(f64::from(Grid::of(args.at(0))?.cols()).into())),
    Function::new("FORMULATEXT", 1, "r", formula_text),
    Function::new("HYPERLINK", 1, "vv", hyperlink),
    Function::new("INDEX", 2, "avvv", index).giving_reference(),
    Function::new("INDIRECT", 1, "vv", indirect).giving_reference().reaching_out(),
    Function::new("ISFORMULA", 1, "r", is_formula),
    Function::new("OFFSET", 3, "pvvvv", offset).giving_reference().reaching_out(),
    Function::new("ROW", 0, "p", row),
    Function::new("ROWS", 1, "p", |_, args| Ok(f64::from(Grid::of(args.at(0))?.rows()).into())),
    Function::new("SHEET", 0, "p", sheet),
    Function::new("SHEETS", 0, "p", sheets),
];

fn index(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let (mut row, mut col) = (args.integer(cx, 1)?, args.integer(cx, 2)?);
    let part = args.integer_or(cx, 3, 1)?;
    require(row >= 0 && col >= 0 && part >= 1, ErrorKind::Value)?;
    let chosen = args.at(0).areas().get(part as usize - 1).map(|&area| Operand::Area(area));
    require(chosen.is_some() || part == 1, ErrorKind::Ref)?;
    let mut grid = Grid::of(chosen.as_ref().unwrap_or(args.at(0)))?;
    if args.is_absent(2) {
        if grid.rows() == 1 {
            (row, col) = (0, row);
        }
        require(grid.is_line() || grid.area().is_none(), ErrorKind::Ref)?;
    }
    require(row <= grid.rows().into() && col <= grid.cols().into(), ErrorKind::Ref)?;
    if row > 0 {
        grid = grid.row(row as u32 - 1);
    }
    if col > 0 {
        grid = grid.column(col as u32 - 1);
    }
    grid.operand()
}

fn offset(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let base = args.area(0)?;
    let top = i64::from(base.top) + args.integer(cx, 1)?;
    let left = i64::from(base.left) + args.integer(cx, 2)?;
    let size = |index, same: u32| match args.integer_or(cx, index, same.into())? {
        0 => args.number(cx, index).map(|part| i64::from(part > 0.0) - i64::from(part < 0.0)),
        size => Ok(size),
    };
    let (rows, cols) = (size(3, base.rows())?, size(4, base.cols())?);
    require(rows != 0 && cols != 0, ErrorKind::Ref)?;
    // A negative size reaches up or to the left.
    let far = cell_at(base, top + rows - rows.signum(), left + cols - cols.signum());
    let corners = cell_at(base, top, left).zip(far).ok_or(ErrorKind::Ref)?;
    Ok(Operand::Area(Area::spanning(corners.0, corners.1)))
}

fn cell_at(on: Area, row: i64, col: i64) -> Option<Cell> {
    Cell::new(on.sheet, 0, 0).moved(row.try_into().ok()?, col.try_into().ok()?)
}

fn indirect(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let text = args.text(0)?;
    if args.is_absent(1) || args.truth(1)? {
        return cx.resolve(&text);
    }
    let (sheet, target) = text.split_at(text.rfind('!').map_or(0, |mark| mark + 1));
    let here = cx.here().first();
    let corners: Option<Vec<_>> = target.split(':').map(|part| r1c1_to_a1(part, here)).collect();
    match corners.as_deref() {
        Some([only]) => cx.resolve(&format!("{sheet}{only}:{only}")),
        Some(corners) => cx.resolve(&format!("{sheet}{}", corners.join(":"))),
        None if crossfoot_formula::Reference::parse(target).is_some() => Err(ErrorKind::Ref),
        None => cx.resolve(&text),
    }
}

/// `R2C[-1]`, `R2` or `C3` in A1 style.
fn r1c1_to_a1(text: &str, here: Cell) -> Option<String> {
    let text = text.trim().to_ascii_uppercase();
    let (row, col) = text.split_at(text.find('C').unwrap_or(text.len()));
    let place = |part: &str, own: u32, count: u32| match part.strip_prefix('[') {
        Some(step) => {
            let step: i32 = step.strip_suffix(']')?.parse().ok()?;
            Some((i64::from(own) + i64::from(step)).rem_euclid(count.into()) as u32)
        }
        None if part.is_empty() => Some(own),
        None => part.parse::<u32>().ok()?.checked_sub(1).filter(|&index| index < count),
    };
    let mut a1 = String::new();
    if !col.is_empty() {
        a1 += &column_name(place(&col[1..], here.col, MAX_COLUMNS)?);
    }
    if !row.is_empty() {
        a1 += &(place(row.strip_prefix('R')?, here.row, MAX_ROWS)? + 1).to_string();
    }
    (!a1.is_empty()).then_some(a1)
}

fn area_or_here(cx: &dyn Context, args: &[Operand]) -> Fallible<Area> {
    args.given(0).map_or(Ok(cx.here()), |_| args.area(0))
}

fn row(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let area = area_or_here(cx, args)?;
    numbered(area.top..=area.bottom, 1)
}

fn column(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let area = area_or_here(cx, args)?;
    numbered(area.left..=area.right, area.cols())
}

fn numbered(places: RangeInclusive<u32>, cols: u32) -> Outcome {
    let number = |place: u32| Value::Number(f64::from(place + 1));
    if places.start() == places.end() {
        return Ok(number(*places.start()).into());
    }
    Ok(Array::new(cols, places.map(number).collect())?.into())
}

fn areas(_: &mut dyn Context, args: &[Operand]) -> Outcome {
    match args.at(0).areas().len() {
        0 => Err(args.value(0).as_error().unwrap_or(ErrorKind::Value)),
        count => Ok((count as f64).into()),
    }
}

fn sheet(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let sheet = match (args.given(0), args.at(0).areas().first()) {
        (None, _) => cx.here().sheet,
        (_, Some(area)) => area.sheet,
        (Some(name), None) => {
            let name = single(cx, name);
            cx.workbook().sheet_id(&crate::coerce::text(&name)?).ok_or(ErrorKind::NA)?
        }
    };
    Ok(f64::from(sheet + 1).into())
}

fn sheets(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let count = match args.given(0).map(Operand::areas) {
        None => cx.workbook().sheets.len(),
        Some([]) => return Err(args.value(0).as_error().unwrap_or(ErrorKind::NA)),
        Some(areas) => areas.chunk_by(|a, b| a.sheet == b.sheet).count(),
    };
    Ok((count as f64).into())
}

/// Asks about each cell of a reference.
fn per_cell(args: &[Operand], mut ask: impl FnMut(Cell) -> Value) -> Outcome {
    let area = args.area(0)?;
    if area.is_cell() {
        return Ok(ask(area.first()).into());
    }
    Ok(Array::from_fn(area.rows(), area.cols(), |row, col| ask(area.cell(row, col)))?.into())
}

/// The cell whose formula the formula bar shows for `cell`.
fn formula_holder(cx: &dyn Context, cell: Cell) -> Option<(Cell, Mode)> {
    let book = cx.workbook();
    let anchor = book.array_around(cell).map_or(cell, Area::first);
    let mode = book.formula(anchor)?.mode;
    (anchor == cell || mode == Mode::Array).then_some((anchor, mode))
}

fn is_formula(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    per_cell(args, |cell| formula_holder(cx, cell).is_some().into())
}

fn formula_text(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let text = |cell| {
        let (anchor, mode) = formula_holder(cx, cell)?;
        let text = cx.workbook().formula_text(anchor)?;
        Some(if mode == Mode::Array { format!("{{{text}}}") } else { text })
    };
    per_cell(args, |cell| text(cell).map_or(ErrorKind::NA.into(), Value::from))
}

fn hyperlink(_: &mut dyn Context, args: &[Operand]) -> Outcome {
    let link = args.text(0)?;
    Ok(args.get(1).cloned().unwrap_or_else(|| (*link).into()))
}

fn address(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let (row, col) = (args.integer(cx, 0)?, args.integer(cx, 1)?);
    let (kind, in_a1) = (args.integer_or(cx, 2, 1)?, args.truth_or(3, true)?);
    require((1..=4).contains(&kind), ErrorKind::Value)?;
    let (row_fixed, col_fixed) = (kind <= 2, kind % 2 == 1);
    for (place, fixed, count) in [(row, row_fixed, MAX_ROWS), (col, col_fixed, MAX_COLUMNS)] {
        let count = i64::from(count);
        let allowed = if fixed || in_a1 { 1..=count } else { 1 - count..=count - 1 };
        require(allowed.contains(&place), ErrorKind::Value)?;
    }
    let cell = if in_a1 {
        let mark = |fixed| if fixed { "$" } else { "" };
        format!("{}{}{}{row}", mark(col_fixed), column_name(col as u32 - 1), mark(row_fixed))
    } else {
        let part = |place: i64, fixed| match place {
            _ if fixed => place.to_string(),
            0 => String::new(),
            _ => format!("[{place}]"),
        };
        format!("R{}C{}", part(row, row_fixed), part(col, col_fixed))
    };
    Ok(match args.given(4).map(|_| args.text(4)).transpose()? {
        None => cell,
        Some(sheet) if sheet.is_empty() => format!("!{cell}"),
        Some(sheet) => format!("{}!{cell}", quote_sheet(&sheet)),
    }
    .into())
}
