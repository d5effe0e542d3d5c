//! What the policy and its documents say.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use wco_agents::pattern;
use wco_report::treasury::Decision;

use crate::ask::{Found, Question};
use crate::policy::Library;

static ON_POLICY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)\b(?:policy|policies|rules?|allowed|who (?:must|can|may) approve|approvers|limits?)\b")
});

/// The claim and the passage that are nearest to the question. It has a verdict only if the question is on the policy.
pub(in crate::ask) fn policy(question: &Question<'_>) -> Found {
    let (Some(policy), true) = (question.position.policy, ON_POLICY.is_match(&question.text)) else {
        let has_none = question.position.policy.is_none() && question.text.to_lowercase().contains("polic");
        return if has_none {
            Found::saying(Decision::Hold, "No policy has been adopted.")
        } else {
            Found::default()
        };
    };
    let texts: BTreeMap<_, _> = policy
        .in_force(question.position.today)
        .map(|it| (it.id.0.clone(), format!("{} {}", it.rule.topic(), it.text)))
        .collect();
    let (claims, library, query) = (
        Library::of(&texts),
        Library::of(question.desk.documents()),
        question.text.to_lowercase().replace("policy", ""),
    );
    let claim = claims.find(&query).and_then(|(id, _)| policy.claims.iter().find(|it| it.id.0 == *id));
    let passage = library.find(&query).map(|(name, text)| format!("{name} says: “{text}”"));
    let verdict = claim.map(|it| format!("The policy says: {}", it.text)).or(passage.clone());
    let verdict = verdict.unwrap_or("Nothing in the policy or its documents matches that.".to_owned());
    let sentences = Vec::from_iter(passage.filter(|it| *it != verdict));
    Found {
        sentences,
        citations: Vec::from_iter(claim.map(|it| library.citation(it))),
        ..Found::saying(Decision::Hold, verdict)
    }
}
