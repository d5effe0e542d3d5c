//! Users, their roles, and how they prove who they are.

use jiff::Timestamp;
use wco_ledger::CompanyId;
use wco_report::{Invitation, Member, Role, Token, UserName};

use crate::database::{Row, Statement, Value, sql};
use crate::{Problem, Store, StoreError};

const TOKEN_ID_CHARS: usize = 12;

/// A secret's SHA-256, which is all that is kept of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SecretHash(String);

impl SecretHash {
    pub fn of(secret: &str) -> SecretHash {
        SecretHash(crate::part::hash(secret.as_bytes()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct User {
    pub password_hash: Option<String>,
    pub is_owner: bool,
}

/// A bearer token or, if it expires, a session.
#[derive(Clone, Debug)]
pub struct Credential {
    pub hash: SecretHash,
    pub company: CompanyId,
    pub user: UserName,
    pub most_role: Role,
    pub created_at: Timestamp,
    pub expires_at: Option<Timestamp>,
}

impl Store {
    /// Says whether it is new.
    pub async fn add_company(&self, company: &CompanyId) -> Result<bool, StoreError> {
        self.changed(sql!(
            "INSERT INTO companies (company_id) VALUES ($1) ON CONFLICT DO NOTHING RETURNING 1",
            company
        ))
        .await
    }

    pub async fn user(&self, user: &UserName) -> Result<Option<User>, StoreError> {
        let one = sql!("SELECT password_hash, is_owner FROM users WHERE user_name = $1", user);
        Ok(self.list(one, |row| Ok(User { password_hash: row.take()?, is_owner: row.take()? })).await?.pop())
    }

    pub async fn has_owner(&self) -> Result<bool, StoreError> {
        Ok(!self.list(sql!("SELECT 1 FROM users WHERE is_owner LIMIT 1"), Row::take::<u8>).await?.is_empty())
    }

    /// Makes the company and the user if they are new. It never takes ownership away.
    pub async fn set_member(&self, member: &Member) -> Result<(), StoreError> {
        let Member { company, user, role, is_owner } = member;
        self.write(Ok(vec![
            sql!("INSERT INTO companies (company_id) VALUES ($1) ON CONFLICT DO NOTHING", company),
            sql!(
                "INSERT INTO users (user_name, is_owner) VALUES ($1, $2)
                 ON CONFLICT (user_name) DO UPDATE SET is_owner = users.is_owner OR excluded.is_owner",
                user,
                *is_owner
            ),
            sql!(
                "INSERT INTO members (company_id, user_name, member_role) VALUES ($1, $2, $3)
                 ON CONFLICT (company_id, user_name) DO UPDATE SET member_role = excluded.member_role",
                company,
                user,
                role.key()
            ),
        ]))
        .await
    }

    /// With their tokens and sessions there.
    pub async fn remove_member(&self, company: &CompanyId, user: &UserName) -> Result<(), StoreError> {
        self.write(Ok(vec![
            sql!("DELETE FROM credentials WHERE company_id = $1 AND user_name = $2", company, user),
            sql!("DELETE FROM members WHERE company_id = $1 AND user_name = $2", company, user),
        ]))
        .await
    }

    /// By name. Owners are among them.
    pub async fn members(&self, company: &CompanyId) -> Result<Vec<Member>, StoreError> {
        let all = sql!(
            "SELECT c.company_id, u.user_name, m.member_role, u.is_owner FROM companies c CROSS JOIN users u
             LEFT JOIN members m ON m.company_id = c.company_id AND m.user_name = u.user_name
             WHERE c.company_id = $1 AND (u.is_owner OR m.member_role IS NOT NULL) ORDER BY u.user_name",
            company
        );
        self.list(all, member).await
    }

    /// By company.
    pub async fn memberships(&self, user: &UserName) -> Result<Vec<Member>, StoreError> {
        let all = sql!(
            "SELECT c.company_id, u.user_name, m.member_role, u.is_owner FROM companies c CROSS JOIN users u
             LEFT JOIN members m ON m.company_id = c.company_id AND m.user_name = u.user_name
             WHERE u.user_name = $1 AND (u.is_owner OR m.member_role IS NOT NULL) ORDER BY c.company_id",
            user
        );
        self.list(all, member).await
    }

    /// Ends the user's sessions.
    pub async fn set_password(&self, user: &UserName, password_hash: &str) -> Result<(), StoreError> {
        self.write(Ok(vec![
            sql!("UPDATE users SET password_hash = $2 WHERE user_name = $1", user, password_hash),
            sql!("DELETE FROM credentials WHERE user_name = $1 AND expires_at IS NOT NULL", user),
        ]))
        .await
    }

    /// Also clears out sessions that have expired.
    pub async fn add_credential(&self, it: &Credential) -> Result<(), StoreError> {
        let insert = sql!(
            "INSERT INTO credentials (company_id, secret_hash, user_name, most_role, created_at, expires_at)
             VALUES ($1, $2, $3, $4, $5, $6)",
            &it.company,
            it.hash.as_str(),
            &it.user,
            it.most_role.key(),
            it.created_at,
            it.expires_at,
        );
        self.write(Ok(vec![sql!("DELETE FROM credentials WHERE expires_at < $1", it.created_at), insert]))
            .await
    }

    /// Whose it is, with the role that it acts in. A session is not a token, nor a token a session.
    pub async fn holder(
        &self,
        hash: &SecretHash,
        is_session: bool,
        now: Timestamp,
    ) -> Result<Option<Member>, StoreError> {
        let one = sql!(
            "SELECT c.company_id, u.user_name, m.member_role, u.is_owner, c.most_role
             FROM credentials c JOIN users u ON u.user_name = c.user_name
             LEFT JOIN members m ON m.company_id = c.company_id AND m.user_name = c.user_name
             WHERE c.secret_hash = $1 AND (u.is_owner OR m.member_role IS NOT NULL)
               AND (c.expires_at IS NOT NULL) = $2 AND (c.expires_at IS NULL OR c.expires_at > $3)",
            hash.as_str(),
            is_session,
            now,
        );
        let capped = |row: &mut Row| {
            let (member, most): (Member, Role) = (member(row)?, row.take()?);
            Ok(Member {
                role: member.role.min(most),
                is_owner: member.is_owner && most == Role::Admin,
                ..member
            })
        };
        Ok(self.list(one, capped).await?.pop())
    }

    pub async fn remove_credential(&self, hash: &SecretHash) -> Result<(), StoreError> {
        self.write(Ok(vec![sql!("DELETE FROM credentials WHERE secret_hash = $1", hash.as_str())])).await
    }

    /// The oldest first.
    pub async fn tokens(&self, company: &CompanyId) -> Result<Vec<Token>, StoreError> {
        let all = sql!(
            "SELECT secret_hash, user_name, most_role, created_at FROM credentials
             WHERE company_id = $1 AND expires_at IS NULL ORDER BY created_at",
            company
        );
        let token = |row: &mut Row| {
            let id = row.take::<String>()?.chars().take(TOKEN_ID_CHARS).collect();
            Ok(Token { id, user: row.take()?, role: row.take()?, created_at: row.take()? })
        };
        self.list(all, token).await
    }

    /// Says whether there was one.
    pub async fn revoke_token(&self, company: &CompanyId, id: &str) -> Result<bool, StoreError> {
        self.changed(sql!(
            "DELETE FROM credentials WHERE company_id = $1 AND expires_at IS NULL AND substr(secret_hash, 1, 12) = $2
             RETURNING 1",
            company,
            id
        ))
        .await
    }

    pub async fn add_invitation(
        &self,
        hash: &SecretHash,
        invitation: &Invitation,
        expires_at: Timestamp,
    ) -> Result<(), StoreError> {
        let insert = |record: Value| -> Vec<Statement> {
            vec![sql!(
                "INSERT INTO invitations (secret_hash, expires_at, record) VALUES ($1, $2, $3)",
                hash.as_str(),
                expires_at,
                record
            )]
        };
        self.write(Value::record(invitation).map(insert)).await
    }

    pub async fn invitation(
        &self,
        hash: &SecretHash,
        now: Timestamp,
    ) -> Result<Option<Invitation>, StoreError> {
        let one = sql!(
            "SELECT record FROM invitations WHERE secret_hash = $1 AND expires_at > $2",
            hash.as_str(),
            now
        );
        Ok(self.list(one, Row::take_record).await?.pop())
    }

    /// Those that have not expired, the first to do so first.
    pub async fn invitations(&self, now: Timestamp) -> Result<Vec<(Invitation, Timestamp)>, StoreError> {
        let open =
            sql!("SELECT record, expires_at FROM invitations WHERE expires_at > $1 ORDER BY expires_at", now);
        self.list(open, |row| Ok((row.take_record()?, row.take()?))).await
    }

    /// With all that is stored of it. Its users stay, since they may work for another.
    pub async fn remove_company(&self, company: &CompanyId) -> Result<(), StoreError> {
        let own = crate::moving::TABLES
            .into_iter()
            .rev()
            .filter(|it| !["users", "invitations", "attempts"].contains(it));
        self.write(Ok(own
            .map(|table| Statement {
                sql: format!("DELETE FROM {table} WHERE company_id = $1").into(),
                values: vec![company.into()],
            })
            .collect()))
            .await
    }

    /// Withdraws every link that does the same, and says whether there was one. Of two callers at once, one hears so.
    pub async fn use_invitation(&self, invitation: &Invitation) -> Result<bool, StoreError> {
        let record = self.located(async { Value::record(invitation) }).await?;
        self.changed(sql!("DELETE FROM invitations WHERE record = $1 RETURNING 1", record)).await
    }

    /// Notes an attempt, and gives how many there have been after `since`, this one too.
    pub async fn count_attempt(
        &self,
        subject: &str,
        id: &str,
        now: Timestamp,
        since: Timestamp,
    ) -> Result<usize, StoreError> {
        let insert = sql!(
            "INSERT INTO attempts (subject, attempt_id, created_at) VALUES ($1, $2, $3)",
            subject,
            id,
            now
        );
        self.write(Ok(vec![sql!("DELETE FROM attempts WHERE created_at <= $1", since), insert])).await?;
        let count = sql!("SELECT count(*) FROM attempts WHERE subject = $1", subject);
        Ok(self.list(count, Row::take).await?.pop().unwrap_or_default())
    }

    /// That attempt, and all on `subject` if it is given.
    pub async fn forget_attempts(&self, id: &str, subject: Option<&str>) -> Result<(), StoreError> {
        self.write(Ok(vec![sql!("DELETE FROM attempts WHERE attempt_id = $1 OR subject = $2", id, subject)]))
            .await
    }
}

fn member(row: &mut Row) -> Result<Member, Problem> {
    let (company, user, role, is_owner): (_, _, Option<Role>, bool) =
        (row.take()?, row.take()?, row.take()?, row.take()?);
    Ok(Member { company, user, role: role.filter(|_| !is_owner).unwrap_or(Role::Admin), is_owner })
}
