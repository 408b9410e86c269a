//! An integration test here also has `cargo test --workspace` build the binary that the
//! end-to-end tests drive.

#[test]
fn the_binary_knows_its_version() {
    let ran = std::process::Command::new(env!("CARGO_BIN_EXE_crossfoot")).arg("--version").output();
    let version = String::from_utf8(ran.unwrap().stdout).unwrap();
    assert_eq!(version.trim(), concat!("crossfoot ", env!("CARGO_PKG_VERSION")));
}
