//! The Office add-in manifest, icons and certificate of Crossfoot.
