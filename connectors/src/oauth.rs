//! A person's consent, and the tokens that follow from it.

use async_trait::async_trait;
use aws_lc_rs::digest::{SHA256, digest};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use reqwest::StatusCode;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::connection::private;
use crate::http::{Http, address, form};
use crate::{Connection, Error, Secret, System, systems, vault};

pub(crate) struct Endpoints {
    pub api: &'static str,
    pub consent: &'static str,
    pub tokens: &'static str,
    pub scopes: &'static str,
    /// Whether an app may prove itself so, with no secret.
    pub takes_pkce: bool,
}

/// A system that is reached by a person's consent.
#[async_trait]
pub(crate) trait OAuth: Sync {
    fn endpoints(&self) -> Endpoints;

    /// The id of the company that the consent is for. None if the address should name it, and does not.
    async fn company(&self, grant: Grant<'_>) -> Result<Option<String>, Error>;
}

/// A consent that has just been given.
pub(crate) struct Grant<'a> {
    pub http: &'a Http,
    pub api: &'a Url,
    pub token: &'a Secret,
    /// The address that the browser was sent back to.
    pub landed: Option<&'a Url>,
    /// The company that the user has named.
    pub wanted: Option<&'a str>,
}

pub(crate) fn field(url: Option<&Url>, name: &str) -> Option<String> {
    Some(url?.query_pairs().find(|(key, _)| key == name)?.1.into_owned())
}

/// The app that the user has registered with the service.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Application {
    pub client_id: String,
    pub client_secret: Option<Secret>,
    /// In place of the service's own.
    pub token_url: Option<Url>,
}

pub struct Consent {
    /// For the user to open.
    pub link: Url,
    system: System,
    api: Url,
    application: Application,
    redirect: String,
    state: String,
    /// PKCE's, which Xero takes in place of a client secret.
    verifier: Option<String>,
}

#[derive(Deserialize)]
pub(crate) struct Tokens {
    pub access_token: Secret,
    pub refresh_token: Secret,
}

fn provider(system: System) -> Result<&'static dyn OAuth, Error> {
    let by_key = || Error::Setup(format!("{} is reached by a key, and takes no consent.", system.name()));
    systems::of(system).oauth().ok_or_else(by_key)
}

fn known(url: &str) -> Result<Url, Error> {
    url.parse().map_err(|error| Error::Setup(format!("{url} is no address: {error}.")))
}

impl Application {
    pub(crate) async fn tokens(
        &self,
        system: System,
        http: &mut Http,
        grant: &[(&str, &str)],
    ) -> Result<Tokens, Error> {
        let own = provider(system)?.endpoints().tokens;
        let url = private(self.token_url.clone().map_or_else(|| known(own), Ok)?)?;
        let public = self.client_secret.is_none().then_some(("client_id", self.client_id.as_str()));
        let body = form(&[grant, public.as_slice()].concat());
        http.secrets.extend(self.client_secret.iter().map(|it| it.0.clone()));
        let request = |client: &reqwest::Client| {
            let request = client.post(url.clone()).header("accept", "application/json");
            let request =
                request.header("content-type", "application/x-www-form-urlencoded").body(body.clone());
            self.client_secret
                .iter()
                .fold(request, |request, secret| request.basic_auth(&self.client_id, Some(&secret.0)))
        };
        let reply = http.send("a token", request).await?;
        if reply.status == StatusCode::BAD_REQUEST && reply.text.contains("invalid_grant") {
            return Err(http.fault("no longer takes this consent; run `wco connect` again"));
        } else if !reply.status.is_success() {
            return Err(http.refusal("a token", &reply));
        }
        // The parser's own message could quote a token.
        let tokens: Tokens = serde_json::from_str(&reply.text)
            .map_err(|_| http.unreadable("a token", "it lacks a refresh token"))?;
        http.secrets.extend([&tokens.access_token, &tokens.refresh_token].map(|it| it.0.clone()));
        Ok(tokens)
    }
}

impl Consent {
    /// `api` is in place of the service's own, as for a sandbox.
    pub fn ask(
        system: System,
        application: Application,
        redirect: &str,
        api: Option<Url>,
    ) -> Result<Consent, Error> {
        let (service, state) = (provider(system)?.endpoints(), vault::random()?);
        if !service.takes_pkce && application.client_secret.is_none() {
            return Err(Error::Setup(format!(
                "Set WCO_ERP_SECRET to your {} app's client secret.",
                system.name()
            )));
        }
        let verifier = application.client_secret.is_none().then(vault::random).transpose()?;
        let fields = [
            ("response_type", "code"),
            ("client_id", &application.client_id),
            ("redirect_uri", redirect),
            ("scope", service.scopes),
            ("state", &state),
        ];
        let mut link = address(&known(service.consent)?, &[], &fields);
        if let Some(verifier) = &verifier {
            let challenge = BASE64_URL_SAFE_NO_PAD.encode(digest(&SHA256, verifier.as_bytes()));
            link.query_pairs_mut()
                .append_pair("code_challenge", &challenge)
                .append_pair("code_challenge_method", "S256");
        }
        let api = private(api.map_or_else(|| known(service.api), Ok)?)?;
        Ok(Consent { link, system, api, application, redirect: redirect.to_owned(), state, verifier })
    }

    /// `landed` is the address that the browser was sent back to. `company` chooses among Xero's organisations.
    pub async fn given(self, landed: &str, company: Option<&str>) -> Result<Connection, Error> {
        let landed = Url::parse(landed.trim()).ok();
        let field = |name: &str| field(landed.as_ref(), name);
        let again = |why: &str| {
            Error::Setup(format!(
                "{why}. Run `wco connect` again, allow access, and paste the browser's whole address."
            ))
        };
        let code = field("code").ok_or_else(|| again("That address holds no consent"))?;
        if field("state").as_ref() != Some(&self.state) {
            return Err(again("That address answers another link"));
        }
        let mut http = Http::new(self.system.name())?;
        let grant = [("grant_type", "authorization_code"), ("code", &code), ("redirect_uri", &self.redirect)];
        let proof = self.verifier.as_deref().map(|it| ("code_verifier", it));
        let tokens =
            self.application.tokens(self.system, &mut http, &[&grant[..], proof.as_slice()].concat()).await?;
        let grant = Grant {
            http: &http,
            api: &self.api,
            token: &tokens.access_token,
            landed: landed.as_ref(),
            wanted: company,
        };
        let company = provider(self.system)?
            .company(grant)
            .await?
            .ok_or_else(|| again("That address names no company"))?;
        Ok(Connection {
            system: self.system,
            url: self.api,
            company,
            application: Some(self.application),
            secret: tokens.refresh_token,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_system_is_asked_only_at_its_own_address() {
        for (system, has_secret, outcome) in [
            (System::Xero, false, "https://login.xero.com/"),
            (System::QuickBooks, true, "https://appcenter.intuit.com/"),
            (System::QuickBooks, false, "Set WCO_ERP_SECRET to your QuickBooks app's"),
            (System::ErpNext, true, "ERPNext is reached by a key"),
        ] {
            let client_secret = has_secret.then(|| "secret".to_owned().into());
            let application = Application { client_id: "app".to_owned(), client_secret, token_url: None };
            let asked = Consent::ask(system, application, "http://localhost/", None);
            let said = asked.map_or_else(|error| error.to_string(), |it| it.link.to_string());
            assert!(said.starts_with(outcome), "{said}");
        }
    }
}
