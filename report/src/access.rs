//! Who may do what.

use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::CompanyId;

/// Each may do all that those before it may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Viewer,
    Analyst,
    Approver,
    Admin,
}

impl Role {
    pub const ALL: [Role; 4] = [Role::Viewer, Role::Analyst, Role::Approver, Role::Admin];

    pub fn key(self) -> &'static str {
        match self {
            Role::Viewer => "viewer",
            Role::Analyst => "analyst",
            Role::Approver => "approver",
            Role::Admin => "admin",
        }
    }
}

impl FromStr for Role {
    type Err = &'static str;
    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let found = Role::ALL.into_iter().find(|role| role.key().eq_ignore_ascii_case(name));
        found.ok_or("use viewer, analyst, approver or admin")
    }
}

/// In lower case, so that a name is one person however it is typed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct UserName(String);

impl UserName {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for UserName {
    type Err = &'static str;
    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let name = name.trim().to_lowercase();
        let is_plain = name.chars().all(|it| it.is_alphanumeric() || " .@_+-'".contains(it));
        let is_usable =
            is_plain && (1..=100).contains(&name.chars().count()) && name.contains(char::is_alphanumeric);
        is_usable
            .then_some(UserName(name))
            .ok_or("a user name has 1 to 100 letters, digits, spaces and . @ _ + - '")
    }
}

impl TryFrom<String> for UserName {
    type Error = &'static str;
    fn try_from(name: String) -> Result<Self, Self::Error> {
        name.parse()
    }
}

impl fmt::Display for UserName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Member {
    pub company: CompanyId,
    pub user: UserName,
    pub role: Role,
    /// An admin of every company, who may also make companies and set what reaches the server's disk and network.
    pub is_owner: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Token {
    /// The start of its hash, which names it and cannot stand in for it.
    pub id: String,
    pub user: UserName,
    pub role: Role,
    #[schemars(with = "String")]
    pub created_at: Timestamp,
}

/// What a one-time link does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "to", rename_all = "snake_case")]
pub enum Invitation {
    /// Makes the server's first owner.
    SetUp,
    Join {
        company: CompanyId,
        user: UserName,
        role: Role,
        /// It works only while they are an admin. None if it was made at the server's own terminal.
        by: Option<UserName>,
    },
    /// Signs in to a throwaway store with no password.
    Demo { company: CompanyId },
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct OpenInvitation {
    pub user: UserName,
    pub role: Role,
    /// None if it was made at the server's own terminal.
    pub by: Option<UserName>,
    #[schemars(with = "String")]
    pub expires_at: jiff::Timestamp,
}
