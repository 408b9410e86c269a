//! The Crossfoot task pane, embedded for the service.
