//! The example collection `larkspur.web`.

mod modules {
    pub mod app_release;
    pub mod config_line;
    pub mod git_setting;
    pub mod site_config;
    pub mod tree_info;
}

mod plugins {
    mod dotenv;
    pub mod envfile;
    pub mod filters;
    pub mod lastline;
    pub mod swap_file;
    mod text_file;
}

mod python_regex;

use ansible_module_core::Choices;
use plugins::filters;

/// Whether something should be there.
#[derive(Choices, Clone, Copy, PartialEq)]
enum State {
    Present,
    Absent,
}

ansible_module_core::main!(
    modules: [
        modules::app_release::AppRelease,
        modules::config_line::ConfigLine,
        modules::git_setting::GitSetting,
        modules::site_config::SiteConfig,
        modules::tree_info::TreeInfo,
    ],
    actions: [plugins::swap_file::SwapFile],
    filters: [filters::chunk, filters::human_bytes, filters::kv_to_dict, filters::mask_secrets],
    tests: [filters::semver],
    lookups: [plugins::envfile::EnvFile, plugins::lastline::LastLine],
);
