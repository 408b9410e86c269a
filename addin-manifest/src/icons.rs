//! The ribbon and store icons.

macro_rules! icons {
    ($($name:literal: $($side:literal)*,)*) => {
        &[$($((
            concat!($name, "-", $side, ".png"),
            include_bytes!(concat!("../icons/", $name, "-", $side, ".png")),
        ),)*)*]
    };
}

const ICONS: &[(&str, &[u8])] = icons! {
    "icon": 16 32 64 80,
    "right": 16 32 80,
    "wrong": 16 32 80,
    "fix": 16 32 80,
    "test": 16 32 80,
    "shade": 16 32 80,
};

/// The PNG that the manifest expects at `/icons/NAME`.
pub fn icon(name: &str) -> Option<&'static [u8]> {
    ICONS.iter().find(|(known, _)| *known == name).map(|&(_, bytes)| bytes)
}

/// Width and height, from the PNG's header.
pub(crate) fn size(png: &[u8]) -> Option<(u32, u32)> {
    const WIDTH_AT: usize = 16;
    const HEIGHT_AT: usize = 20;
    let number = |at: usize| Some(u32::from_be_bytes(png.get(at..at + 4)?.try_into().ok()?));
    number(WIDTH_AT).zip(number(HEIGHT_AT))
}
