//! The server: pages and the API. It shows reports, and computes no finance.

mod server;

pub use server::{serve, welcome_link};
use wco_presentation::{RenderError, charts, parts, sections, spreadsheet};
