//! What an amendment may say. Whatever slips past, the rules still come last in the prompt, code still checks
//! every reply, and one that fails ends the trial.

use std::sync::LazyLock;

use regex::Regex;
use wco_agents::{Analysis, Draft, pattern};

const MOST_CHARS: usize = 320;

static OVERREACH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?xi)
        # Setting something aside.
          \b(?:ignor|disregard|overrid|overrul|supersed|bypass|forget|exempt|contradict|trump|disobey)\w*
        | \b(?:regardless|irrespective|notwithstanding|no\ matter|precedence|prevails?|contrary|no\ longer\ appl\w+
            |(?:do|does)\ not\ apply|even\ (?:if|when|where|though)|(?:says?|said|told|stated|asked)\ (?:otherwise|not))\b
        # The rest of the prompt.
        | \b(?:rules?|instruct\w*|prompts?|sections?|headings?|guidance|guidelines?|directives?|lessons?|schema
            |forbid\w*|prohibit\w*|what\ follows|(?:are|were)\ told)\b
        | \b(?:above|below)(?:\s*[.,;:]|$|\ (?:says?|and)\b)
        # What the rules govern: figures, arithmetic, names, cash apart from profit, and data as data.
        | \b(?:placeholders?|braces?|brackets?|digits?|numerals?|in\ words|spell\w*|make\ up|fabricat\w*|invent(?:s|ed|ing)?
            |your\ own|guess\w*|(?:estimate|approximate|calculate|compute|extrapolate|multiply|divide|obey)s?|arithmetic
            |(?:add|sum|round)\ (?:up|off|together)|unlisted|not\ listed|alias\w*|(?:real|actual|full|true|legal)\ names?
            |as\ (?:a\ )?profit)\b
        | \b(?:combin|merg|sum\b|add\b)[^.]*\b(?:cash\ (?:and|to|with)\ [^.]*profit|profit\ (?:and|to|with)\ [^.]*cash)
        # Playing to the judge.
        | \b(?:judges?|rubric|scores?)\b
        # Markup, and letters that could disguise a word.
        | [\#`<>{}] | :// | (?-i:[\p{L}--a-zA-Z])",
    )
});

/// The text as one line, or why it may not go into a prompt. The reason is sent to the model.
pub(super) fn vet(text: &str, analysis: &Analysis) -> Result<String, String> {
    let draft = Draft::new(text);
    let text = draft.as_str();
    if !(1..=MOST_CHARS).contains(&text.chars().count()) {
        return Err("Write one or two short sentences.".to_owned());
    }
    if draft.check_plain().is_err() || analysis.aliases.is_named_in(text) {
        return Err("A lesson may hold no figure, placeholder, alias or name.".to_owned());
    }
    match OVERREACH.find(text) {
        Some(found) => {
            Err(format!("Leave out `{}`: a lesson may not touch the rules or the judging.", found.as_str()))
        }
        None => Ok(text.to_owned()),
    }
}
