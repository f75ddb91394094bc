//! Groups of flags that several subcommands take, and their conversion to the libraries' types.

mod config;
mod enum_parser;
mod input;
mod llm;
mod models;
mod read_options;
mod target;

pub use config::ConfigArgs;
pub use enum_parser::{build_enum_parser, build_sensor_parser, build_split_parser};
pub use input::InputArgs;
pub use llm::LlmArgs;
pub use models::{HubArgs, ModelArgs};
pub use read_options::ReadOptionArgs;
pub use target::{BoxArgs, TextArgs, find_keyframe, parse_box, warn_if_foreign};
