//! The example workbooks, whose saved values are LibreOffice's.

use crossfoot_tests::Folder;

#[test]
fn each_calculates_as_saved_and_draws_no_warning() {
    let (examples, folder) = (concat!(env!("CARGO_MANIFEST_DIR"), "/../examples"), Folder::empty());
    let paths = std::fs::read_dir(examples).unwrap().map(|entry| entry.unwrap().path());
    let books: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|end| end == "xlsx")).collect();
    assert!(books.len() >= 12);
    for path in books {
        folder.write("book.xlsx", std::fs::read(&path).unwrap());
        assert!(folder.json("calc book.xlsx", 0)["note"].is_null(), "{path:?} was not compared");
        assert_eq!(folder.run("audit book.xlsx").status, 0, "{path:?}");
    }
}
