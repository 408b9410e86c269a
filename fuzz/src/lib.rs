//! What the fuzz targets share.

use std::sync::LazyLock;

use crossfoot_workbook::{Workbook, fixture};

/// A little of everything that an address or a formula can refer to.
const BOOK: &str = r#"
    Pay!A1:C4: Employee|Hours|Rate | E-1|40|10.5 | E-2|-3|"12" | E-3|TRUE|#N/A
    D1: Pay
    D2:D4: =IF(B2>40,B2*1.5,B2)*C2
    D5: =SUM(D2:D3)
    F1: =SEQUENCE(2,2)
    table Staff: Pay!A1:D4
    'Q1 Sales'!A1:B2: 45000|0.25|é😀|
    name Rate: ='Q1 Sales'!$B$1
    name Twice: =LAMBDA(x,2*x)
"#;

pub fn book() -> Workbook {
    static BUILT: LazyLock<Workbook> = LazyLock::new(|| fixture::workbook(BOOK).unwrap());
    BUILT.clone()
}

/// Runs `work` on a stack as large as the product gives its own threads.
pub fn on_large_stack(work: impl FnOnce() + Send) {
    let thread = std::thread::Builder::new().stack_size(crossfoot_calc::STACK_SIZE);
    std::thread::scope(|scope| drop(thread.spawn_scoped(scope, work).unwrap()));
}
