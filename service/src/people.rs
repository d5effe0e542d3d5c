//! Companies, their members, and their tokens.

use wco_ledger::{CompanyId, Currency};
use wco_orchestrator::{Error, Fault, Secret, clock};
use wco_report::{Member, Role, Token, UserName};
use wco_storage::Credential;

use crate::{Service, Workspace};

const COMPANY_CHARS: usize = 100;

pub(crate) fn company_named(name: &str) -> Result<CompanyId, Error> {
    let is_usable =
        (1..=COMPANY_CHARS).contains(&name.trim().chars().count()) && !name.contains(char::is_control);
    is_usable
        .then(|| CompanyId::new(name))
        .ok_or(Error::Length { what: "A company's name", most: COMPANY_CHARS })
}

impl Service {
    pub(crate) async fn add_company(&self, name: &str) -> Result<CompanyId, Error> {
        let company = company_named(name)?;
        let is_taken =
            self.store.companies().await?.iter().any(|it| it.as_str().eq_ignore_ascii_case(company.as_str()));
        if is_taken || !self.store.add_company(&company).await? {
            return Err(Fault::Conflict.saying("There is a company of that name already. Choose another."));
        }
        Ok(company)
    }
}

impl Workspace {
    pub async fn add_company(&self, name: &str, currency: Currency) -> Result<CompanyId, Error> {
        let company = self.service.add_company(name).await?;
        let zone = self.preferences().await?.time_zone;
        self.service.start_preferences(&company, Some(currency), Some(zone)).await?;
        Ok(company)
    }

    /// For good, with every run, file and log. Not the one that the caller is in, so that they stay signed in.
    pub async fn remove_company(&self, name: &str) -> Result<(), Error> {
        let company = CompanyId::new(name);
        if company == *self.company() {
            return Err(Fault::Conflict.saying("You are working in this company. Switch to another first."));
        }
        if !self.store().companies().await?.contains(&company) {
            return Err(Fault::Missing.saying("There is no company of that name. Type it exactly."));
        }
        let theirs = self.service.workspace(Member { company: company.clone(), ..self.member.clone() });
        for invitation in theirs.invitations().await? {
            theirs.withdraw_invitations(&invitation.user).await?;
        }
        Ok(self.store().remove_company(&company).await?)
    }

    /// The user's own, in every company.
    pub async fn memberships(&self) -> Result<Vec<Member>, Error> {
        Ok(self.store().memberships(&self.member.user).await?)
    }

    pub async fn members(&self) -> Result<Vec<Member>, Error> {
        Ok(self.store().members(self.company()).await?)
    }

    /// With no role, removes them and their tokens. Nobody changes their own, so a company keeps an admin.
    pub async fn change_member(&self, user: &UserName, role: Option<Role>) -> Result<(), Error> {
        let member = self
            .member_named(user)
            .await?
            .ok_or_else(|| Fault::Missing.saying("This company has no such member."))?;
        if member.is_owner || *user == self.member.user {
            return Err(
                Fault::Conflict.saying("Neither your own role nor the server's owner's can be changed.")
            );
        }
        self.withdraw_invitations(user).await?;
        match role {
            Some(role) => Ok(self.store().set_member(&Member { role, ..member }).await?),
            None => Ok(self.store().remove_member(self.company(), user).await?),
        }
    }

    /// Makes them a member with at least this role, and gives their workspace.
    pub async fn enrol(&self, user: UserName, role: Role) -> Result<Workspace, Error> {
        let known = self.member_named(&user).await?;
        if known.is_none() && self.store().user(&user).await?.is_some_and(|it| it.password_hash.is_some()) {
            let advice = "Choose another or, if it is the same person, use `wco invite` first.";
            return Err(Fault::Conflict
                .saying(format!("Someone outside this company signs in with that name. {advice}")));
        }
        let role = known.map_or(role, |it| it.role.max(role));
        let member = Member { company: self.company().clone(), user, role, is_owner: false };
        self.store().set_member(&member).await?;
        Ok(self.service.workspace(member))
    }

    async fn member_named(&self, user: &UserName) -> Result<Option<Member>, Error> {
        Ok(self.members().await?.into_iter().find(|it| it.user == *user))
    }

    /// It acts for this user in this company, and is shown only now.
    pub async fn create_token(&self, role: Role) -> Result<Secret, Error> {
        if role > self.member.role {
            return Err(Fault::Forbidden.saying("A token cannot have a higher role than yours."));
        }
        let (secret, Member { company, user, .. }) = (Secret::random()?, self.member.clone());
        let credential = Credential {
            hash: secret.hash(),
            company,
            user,
            most_role: role,
            created_at: clock::now(),
            expires_at: None,
        };
        self.store().add_credential(&credential).await?;
        Ok(secret)
    }

    /// One's own, or for an admin the company's.
    pub async fn tokens(&self) -> Result<Vec<Token>, Error> {
        let mut tokens = self.store().tokens(self.company()).await?;
        tokens.retain(|it| {
            self.member.role == Role::Admin || (it.user == self.member.user && it.role <= self.member.role)
        });
        Ok(tokens)
    }

    pub async fn revoke_token(&self, id: &str) -> Result<(), Error> {
        let is_theirs = self.tokens().await?.iter().any(|token| token.id == id);
        match is_theirs && self.store().revoke_token(self.company(), id).await? {
            true => Ok(()),
            false => Err(Fault::Missing.saying("No token has that id. The list of tokens gives each one's.")),
        }
    }
}
