//! The built task pane, embedded so that the service is a single file.
//!
//! `index.html` is the browser page and `excel.html` the add-in page. Files under `assets/` have
//! a hash of their content in their names, so they may be cached for ever.

use include_dir::{Dir, include_dir};

static PANE: Dir<'static> = include_dir!("$OUT_DIR/pane");

/// One file of the pane.
#[derive(Debug, Clone, Copy)]
pub struct Asset {
    pub bytes: &'static [u8],
    pub content_type: &'static str,
}

/// The file at a URL path, with or without its leading slash. The root is the browser page.
pub fn file(path: &str) -> Option<Asset> {
    let path = match path.trim_start_matches('/') {
        "" => "index.html",
        path => path,
    };
    let bytes = PANE.get_file(path)?.contents();
    Some(Asset { bytes, content_type: content_type(path) })
}

fn content_type(path: &str) -> &'static str {
    match path.rsplit_once('.').map(|(_, extension)| extension) {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("json") => "application/json",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        _ => "application/octet-stream",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_root_is_the_browser_page() {
        let root = file("/").unwrap();
        assert_eq!(root.bytes, file("index.html").unwrap().bytes);
        assert_eq!(root.content_type, "text/html; charset=utf-8");
    }

    #[test]
    fn nothing_but_the_built_pane_is_served() {
        for path in ["missing.js", "../Cargo.toml", "package.json", "assets"] {
            assert!(file(path).is_none(), "{path}");
        }
    }
}
