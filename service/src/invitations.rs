//! One-time links: the first admin's, a colleague's, and the demo's.

use std::net::IpAddr;

use jiff::SignedDuration;
use schemars::JsonSchema;
use serde::Deserialize;
use wco_ledger::{CompanyId, Currency};
use wco_orchestrator::{Error, Fault, Secret, clock};
use wco_report::{Invitation, Member, OpenInvitation, Preferences, Role, UserName};

use crate::people::company_named;
use crate::{Service, Session, Workspace, user_named};

const LIFE: SignedDuration = SignedDuration::from_hours(72);

/// What the holder of a link fills in. Only the first start asks for more than a password.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Welcome {
    pub code: Secret,
    pub password: Option<Secret>,
    pub user: Option<String>,
    pub company: Option<String>,
    pub currency: Option<Currency>,
    pub time_zone: Option<String>,
}

impl Service {
    /// The code that makes the first admin, if the server has none.
    pub async fn first_start(&self) -> Result<Option<Secret>, Error> {
        match self.is_set_up().await? {
            true => Ok(None),
            false => self.invite(&Invitation::SetUp).await.map(Some),
        }
    }

    pub async fn is_set_up(&self) -> Result<bool, Error> {
        Ok(self.store.has_owner().await?)
    }

    pub(crate) async fn invite(&self, invitation: &Invitation) -> Result<Secret, Error> {
        let code = Secret::random()?;
        self.store.add_invitation(&code.hash(), invitation, clock::now() + LIFE).await?;
        Ok(code)
    }

    /// Also says whether it sets a password, or asks for the one that its user has.
    pub async fn invitation(&self, code: &Secret) -> Result<(Invitation, bool), Error> {
        let invitation = self.store.invitation(&code.hash(), clock::now()).await?.ok_or_else(spent)?;
        let sets_password = match &invitation {
            Invitation::SetUp if self.is_set_up().await? => return Err(spent()),
            Invitation::Join { company, user, by, .. } => {
                let members = self.store.members(company).await?;
                let maker = members.iter().find(|it| Some(&it.user) == by.as_ref() && it.role == Role::Admin);
                let is_trusted = by.is_none() || maker.ok_or_else(spent)?.is_owner;
                // A link must not hand over another company's user who happens to have this name.
                let is_only_here = self
                    .store
                    .memberships(user)
                    .await?
                    .iter()
                    .all(|it| it.company == *company && !it.is_owner);
                is_only_here || (is_trusted && members.iter().any(|it| it.user == *user))
            }
            _ => true,
        };
        Ok((invitation, sets_password))
    }

    /// A mistake in the form does not spend the link.
    pub async fn welcome(&self, form: Welcome, from: IpAddr) -> Result<Session, Error> {
        let (invitation, sets_password) = self.invitation(&form.code).await?;
        let password = form.password.unwrap_or_else(|| String::new().into());
        let member = match invitation.clone() {
            Invitation::SetUp => {
                let (company, user) = (form.company.unwrap_or_default(), form.user.unwrap_or_default());
                Member {
                    company: company_named(&company)?,
                    user: user_named(&user)?,
                    role: Role::Admin,
                    is_owner: true,
                }
            }
            Invitation::Join { company, user, role, .. } => {
                // A link that sets a new password takes no role away.
                let known = self.store.members(&company).await?.into_iter().find(|it| it.user == user);
                Member { company, user, role: known.map_or(role, |it| it.role.max(role)), is_owner: false }
            }
            Invitation::Demo { company } => {
                Member { company, user: user_named("demo")?, role: Role::Admin, is_owner: false }
            }
        };
        let hash = match invitation {
            Invitation::Demo { .. } => None,
            _ if sets_password => Some(self.new_password_hash(&password).await?),
            _ => self.prove(&member.user, &password, from).await.map(|()| None)?,
        };
        if !self.store.use_invitation(&invitation).await? {
            return Err(spent());
        }
        self.store.set_member(&member).await?;
        if let Some(hash) = hash {
            self.store.set_password(&member.user, &hash).await?;
            self.store.forget_attempts("", Some(&format!("user {}", member.user))).await?;
        }
        if invitation == Invitation::SetUp {
            self.start_preferences(&member.company, form.currency, form.time_zone).await?;
        }
        self.start_session(member).await
    }

    /// The zone is the browser's guess, so one that is not known is passed over.
    pub(crate) async fn start_preferences(
        &self,
        company: &CompanyId,
        currency: Option<Currency>,
        zone: Option<String>,
    ) -> Result<(), Error> {
        let before = self.store.preferences(company).await?;
        let time_zone =
            zone.filter(|name| jiff::tz::TimeZone::get(name).is_ok()).unwrap_or(before.time_zone.clone());
        let preferences = Preferences { currency: currency.unwrap_or(before.currency), time_zone, ..before };
        Ok(self.store.set_preferences(company, &preferences).await?)
    }
}

impl Workspace {
    /// For a new colleague, or one who has lost their password. Earlier links for that name stop working.
    pub async fn invite(&self, user: UserName, role: Role) -> Result<Secret, Error> {
        self.withdraw_invitations(&user).await?;
        let (company, by) =
            (self.company().clone(), Some(self.member.user.clone()).filter(|_| !self.is_operator));
        self.service.invite(&Invitation::Join { company, user, role, by }).await
    }

    /// The links that still work, the first to expire first.
    pub async fn invitations(&self) -> Result<Vec<OpenInvitation>, Error> {
        let open = |(invitation, expires_at)| match invitation {
            Invitation::Join { company, user, role, by } if company == *self.company() => {
                Some(OpenInvitation { user, role, by, expires_at })
            }
            _ => None,
        };
        Ok(self.store().invitations(clock::now()).await?.into_iter().filter_map(open).collect())
    }

    pub async fn withdraw_invitations(&self, user: &UserName) -> Result<(), Error> {
        for OpenInvitation { user, role, by, .. } in
            self.invitations().await?.into_iter().filter(|it| it.user == *user)
        {
            self.store()
                .use_invitation(&Invitation::Join { company: self.company().clone(), user, role, by })
                .await?;
        }
        Ok(())
    }
}

fn spent() -> Error {
    Fault::Missing
        .saying("This link has been used, or is over three days old. Sign in, or ask an admin for a new one.")
}
