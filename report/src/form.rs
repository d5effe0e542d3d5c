//! Settings as the fields of a form.

#[derive(Clone, Debug, PartialEq)]
pub struct FormGroup {
    pub title: String,
    pub fields: Vec<FormField>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FormField {
    pub key: String,
    pub label: String,
    pub kind: FieldKind,
    /// What holds while it is empty.
    pub hint: String,
    pub value: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FieldKind {
    Text,
    Lines,
    Date,
    Amount,
    Percent,
    Days,
    Whole,
    Choice(Vec<String>),
}
