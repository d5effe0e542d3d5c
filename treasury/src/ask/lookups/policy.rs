//! What the policy and its documents say.

use std::collections::BTreeMap;

use crate::ask::{Found, Question};
use crate::policy::Library;

/// The claim and the passage that are nearest to `text`.
pub(in crate::ask) fn policy(question: &Question<'_>, text: &str) -> Found {
    let Some(policy) = question.position.policy else { return Found::saying("No policy has been adopted.") };
    let texts: BTreeMap<_, _> = policy
        .in_force(question.position.today)
        .map(|it| (it.id.0.clone(), format!("{} {}", it.rule.topic(), it.text)))
        .collect();
    let (claims, library, query) = (
        Library::of(&texts),
        Library::of(question.desk.documents()),
        text.to_lowercase().replace("policy", ""),
    );
    let claim = claims.find(&query).and_then(|(id, _)| policy.claims.iter().find(|it| it.id.0 == *id));
    let passage = library.find(&query).map(|(name, text)| format!("{name} says: “{text}”"));
    let verdict = claim.map(|it| format!("The policy says: {}", it.text)).or(passage.clone());
    let verdict = verdict.unwrap_or("Nothing in the policy or its documents matches that.".to_owned());
    let sentences = Vec::from_iter(passage.filter(|it| *it != verdict));
    Found {
        sentences,
        citations: Vec::from_iter(claim.map(|it| library.citation(it))),
        ..Found::saying(verdict)
    }
}
