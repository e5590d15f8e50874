//! `fix`.

use serde::Serialize;
use serde_json::{Value, json};

use super::Answer;
use crate::fix::{Advice, Plan};

/// The answer of `fix`. `written` says of each repair whether it was written, and is empty without `--write`.
pub(crate) fn plan(plan: &Plan, written: &[bool]) -> impl Serialize + use<> {
    let mut repairs = Vec::new();
    for (index, repair) in plan.repairs.iter().enumerate() {
        let now_loads: Vec<&str> = repair.now_loads.iter().map(|harness| harness.id).collect();
        repairs.push(json!({
            "path": repair.before.path.to_string_lossy(),
            "steps": repair.steps,
            "now_loads": now_loads,
            "diff": repair.diff(),
            "written": written.get(index) == Some(&true),
        }));
    }
    Answer::new("repairs", repairs)
        .with("advice", plan.advice.iter().map(advice).collect())
        .with("unrepaired", plan.unrepaired.into())
}

fn advice(advice: &Advice) -> Value {
    json!({"path": advice.path.to_string_lossy(), "message": advice.message})
}
