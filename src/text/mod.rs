//! Text that muster did not write, and the only ways that it gets out: masked and escaped.

mod diff;
mod english;
pub mod hidden;
mod position;
mod safe;
mod scan;
pub mod secret;
mod suggest;
mod untrusted;

pub use diff::unified_diff;
pub use english::{Message, and_list, capitalised, counted, joined, listed};
pub use position::{Position, count_lines, line_around, line_offset, range_in};
pub use safe::SafeText;
pub use scan::{delimited_len, indent, is_js_space, js_trim, without_bom};
pub use suggest::{did_you_mean, loose_key, nearest};
pub use untrusted::{Secret, Untrusted};
