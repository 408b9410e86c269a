//! The ribbon and store icons.

const ICONS: [(&str, &[u8]); 4] = [
    ("icon-16.png", include_bytes!("../icons/icon-16.png")),
    ("icon-32.png", include_bytes!("../icons/icon-32.png")),
    ("icon-64.png", include_bytes!("../icons/icon-64.png")),
    ("icon-80.png", include_bytes!("../icons/icon-80.png")),
];

/// The PNG that the manifest expects at `/icons/NAME`.
pub fn icon(name: &str) -> Option<&'static [u8]> {
    ICONS.iter().find(|(known, _)| *known == name).map(|&(_, bytes)| bytes)
}

/// Width and height, from the PNG's header.
pub(crate) fn size(png: &[u8]) -> Option<(u32, u32)> {
    let number = |at: usize| Some(u32::from_be_bytes(png.get(at..at + 4)?.try_into().ok()?));
    number(16).zip(number(20))
}
