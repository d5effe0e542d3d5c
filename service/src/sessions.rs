//! Passwords, and signing in and out.

use std::net::IpAddr;

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use jiff::SignedDuration;
use uuid::Uuid;
use wco_ledger::CompanyId;
use wco_orchestrator::{Error, Fault, Secret, clock};
use wco_report::{Member, Role, UserName};
use wco_storage::Credential;

use crate::{Service, Workspace};

const PASSWORD_CHARS: std::ops::RangeInclusive<usize> = 12..=200;
const THROTTLE_MINUTES: i64 = 15;
const TRIES_BY_USER: usize = 5;
const TRIES_BY_ADDRESS: usize = 50;

pub struct Session {
    pub secret: Secret,
    pub member: Member,
}

impl Session {
    pub const HOURS: i64 = 12;
}

impl Service {
    /// Whose token or session it is.
    pub async fn holder(&self, secret: &Secret, is_session: bool) -> Result<Option<Member>, Error> {
        Ok(self.store.holder(&secret.hash(), is_session, clock::now()).await?)
    }

    /// To the user's first company that is not the demo.
    pub async fn sign_in(&self, user: &str, password: &Secret, from: IpAddr) -> Result<Session, Error> {
        let user = user.parse().map_err(|_| wrong_password())?;
        self.prove(&user, password, from).await?;
        let mut memberships = self.store.memberships(&user).await?;
        for (at, member) in memberships.iter().enumerate() {
            if !self.is_demo(&member.company).await? {
                return self.start_session(memberships.swap_remove(at)).await;
            }
        }
        let none = || Fault::Forbidden.saying("You belong to no company. Ask an admin for an invitation.");
        self.start_session(memberships.pop().ok_or_else(none)?).await
    }

    pub async fn sign_out(&self, session: &Secret) -> Result<(), Error> {
        Ok(self.store.remove_credential(&session.hash()).await?)
    }

    pub(crate) async fn start_session(&self, member: Member) -> Result<Session, Error> {
        let (secret, now) = (Secret::random()?, clock::now());
        let credential = Credential {
            hash: secret.hash(),
            company: member.company.clone(),
            user: member.user.clone(),
            most_role: Role::Admin,
            created_at: now,
            expires_at: Some(now + SignedDuration::from_hours(Session::HOURS)),
        };
        self.store.add_credential(&credential).await?;
        Ok(Session { secret, member })
    }

    /// A try is counted before the password is looked at, so tries made at once cannot pass the limit.
    pub(crate) async fn prove(&self, user: &UserName, password: &Secret, from: IpAddr) -> Result<(), Error> {
        let (attempt, now, subject) = (Uuid::now_v7().to_string(), clock::now(), format!("user {user}"));
        let since = now - SignedDuration::from_mins(THROTTLE_MINUTES);
        for (subject, most) in [(&format!("address {from}"), TRIES_BY_ADDRESS), (&subject, TRIES_BY_USER)] {
            if self.store.count_attempt(subject, &attempt, now, since).await? > most {
                // A refused try does not make the wait longer.
                self.store.forget_attempts(&attempt, None).await?;
                return Err(Fault::Throttled
                    .saying(format!("Too many wrong passwords. Try again in {THROTTLE_MINUTES} minutes.")));
            }
        }
        let (stored, password) =
            (self.store.user(user).await?.and_then(|it| it.password_hash), password.clone());
        let is_right = move || match stored.and_then(|hash| PasswordHash::new(&hash).ok()) {
            Some(hash) => Argon2::default().verify_password(password.reveal().as_bytes(), &hash).is_ok(),
            // An unknown name takes as long as a known one.
            None => {
                std::hint::black_box(hash(&password).ok());
                false
            }
        };
        if !self.slowly(is_right).await? {
            return Err(wrong_password());
        }
        Ok(self.store.forget_attempts(&attempt, Some(&subject)).await?)
    }

    pub(crate) async fn new_password_hash(&self, password: &Secret) -> Result<String, Error> {
        if !PASSWORD_CHARS.contains(&password.reveal().chars().count()) {
            let (least, most) = PASSWORD_CHARS.into_inner();
            return Err(Fault::Invalid.saying(format!(
                "A password has from {least} to {most} characters. A few words in a row will do."
            )));
        }
        let password = password.clone();
        self.slowly(move || hash(&password)).await?
    }

    async fn slowly<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T, Error> {
        let _turn = self.hashing.acquire().await;
        tokio::task::spawn_blocking(work).await.map_err(|error| Error::Internal(error.to_string()))
    }
}

impl Workspace {
    /// Ends the user's other sessions.
    pub async fn change_password(&self, old: &Secret, new: &Secret, from: IpAddr) -> Result<Session, Error> {
        let hash = self.service.new_password_hash(new).await?;
        self.service.prove(&self.member.user, old, from).await?;
        self.store().set_password(&self.member.user, &hash).await?;
        self.service.start_session(self.member.clone()).await
    }

    /// Trades a session for one in another of the user's companies. A token cannot: it is for one company.
    pub async fn switch_company(&self, session: &Secret, company: &CompanyId) -> Result<Session, Error> {
        let found = self.memberships().await?.into_iter().find(|it| it.company == *company);
        let member = found.ok_or_else(|| Fault::Missing.saying("You belong to no company of that name."))?;
        let new = self.service.start_session(member).await?;
        self.service.sign_out(session).await?;
        Ok(new)
    }
}

/// Argon2id, with the crate's defaults and a random salt.
fn hash(password: &Secret) -> Result<String, Error> {
    let hash: Result<PasswordHash, _> = Argon2::default().hash_password(password.reveal().as_bytes());
    hash.map(|hash| hash.to_string())
        .map_err(|error| Error::Internal(format!("hashing a password ({error})")))
}

fn wrong_password() -> Error {
    Fault::Unproven
        .saying("The name or the password is wrong. If you have lost yours, ask an admin for a new link.")
}
