//! `explain`, `completions`, `man` and `notices`.

use serde_json::json;

use super::{Invocation, Outcome, arguments};
use crate::base::error::Error;
use crate::lint::{ALL, Rule};
use crate::output::{json, rules};
use crate::text::nearest;

pub fn explain(invocation: &Invocation) -> Outcome {
    let unknown = |id: &str| {
        let guess = nearest(id, ALL.iter().map(|rule| rule.id))
            .map(|guess| format!("did you mean `{guess}`? "))
            .unwrap_or_default();
        Error::new(format!(
            "no rule is named `{id}`; {guess}`muster explain` lists them"
        ))
    };
    let rule = invocation
        .arguments
        .text("rule")
        .map(|id| Rule::named(&id).ok_or_else(|| unknown(&id)))
        .transpose()?;
    match invocation.format.as_str() {
        "json" => invocation.print_json(
            json!({}),
            "rules",
            rule.map_or(ALL.to_vec(), |rule| vec![rule])
                .into_iter()
                .map(json::rule)
                .collect::<Vec<_>>(),
        ),
        "markdown" => invocation
            .emit(|out| out.write_all(rule.map_or_else(rules::page, rules::section).as_bytes())),
        _ => invocation.print(&rule.map_or_else(rules::index, rules::explain)),
    }
    .map(|()| true)
}

pub fn completions(invocation: &Invocation) -> Outcome {
    let shell: clap_complete::Shell = invocation
        .arguments
        .text("shell-name")
        .unwrap_or_default()
        .parse()
        .map_err(Error::new)?;
    // The generator panics if its reader goes away, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut arguments::command(), "muster", &mut script);
    invocation.emit(|out| out.write_all(&script)).map(|()| true)
}

pub fn notices(invocation: &Invocation) -> Outcome {
    invocation
        .emit(|out| out.write_all(two_face::acknowledgement::listing().to_md().as_bytes()))
        .map(|()| true)
}

/// One page, with each command's own arguments after the shared ones.
pub fn man(invocation: &Invocation) -> Outcome {
    let mut root = arguments::command();
    root.build();
    invocation.emit(|out| {
        let page = clap_mangen::Man::new(root.clone());
        page.render_title(out)?;
        page.render_name_section(out)?;
        page.render_synopsis_section(out)?;
        page.render_options_section(out)?;
        for command in root
            .get_subcommands()
            .filter(|command| command.get_name() != "help")
        {
            writeln!(
                out,
                ".SH \"MUSTER {}\"\n{}",
                command.get_name().to_uppercase(),
                command.get_about().unwrap_or_default()
            )?;
            let own = command.clone().mut_args(|arg| {
                let is_shared = root
                    .get_arguments()
                    .any(|shared| shared.get_id() == arg.get_id());
                arg.hide(is_shared)
            });
            let mut options = Vec::new();
            clap_mangen::Man::new(own).render_options_section(&mut options)?;
            let options = String::from_utf8_lossy(&options);
            options
                .lines()
                .filter(|line| !line.starts_with(".SH"))
                .try_for_each(|line| writeln!(out, "{line}"))?;
        }
        page.render_extra_section(out)
    })?;
    Ok(true)
}
