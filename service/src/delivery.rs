//! Sending alerts by webhook and by mail, and trying again.

use std::time::Duration;

use lettre::message::header::ContentType;
use lettre::{AsyncSmtpTransport, AsyncTransport, Message, Tokio1Executor};
use serde_json::json;
use wco_orchestrator::{Error, Mail, clock};
use wco_report::{Alert, Channel, Preferences};

use crate::Service;

const WAIT: Duration = Duration::from_secs(15);
const LEASE: Duration = Duration::from_secs(60);
/// Each wait is four times the last, so the tries span most of a day.
const FIRST_RETRY: Duration = Duration::from_secs(3);
const MOST_ATTEMPTS: u32 = 9;

pub(crate) fn is_lost(alert: &Alert) -> bool {
    alert.error.is_some() && alert.attempts >= MOST_ATTEMPTS
}

impl Service {
    pub(crate) async fn send_alerts(&self) -> Result<(), Error> {
        for seen in self.store.free_alerts(clock::now()).await? {
            let mut alert = Alert { attempts: seen.attempts + 1, ..seen };
            if !self.store.update_alert(&alert, alert.attempts - 1, Some(clock::now() + LEASE)).await? {
                continue;
            }
            let preferences = self.store.preferences(&alert.company).await?;
            alert.error = self.send(&alert, &preferences).await.err();
            alert.sent_at = alert.error.is_none().then(clock::now);
            let is_over = alert.error.is_none() || alert.attempts >= MOST_ATTEMPTS;
            let again = (!is_over).then(|| clock::now() + FIRST_RETRY * 4_u32.pow(alert.attempts - 1));
            self.store.update_alert(&alert, alert.attempts, again).await?;
            alert
                .error
                .iter()
                .for_each(|why| self.log(&format!("{}: an alert was not sent. {why}", alert.company)));
        }
        Ok(())
    }

    pub(crate) async fn send(&self, alert: &Alert, preferences: &Preferences) -> Result<(), String> {
        let sent = tokio::time::timeout(WAIT, self.deliver(alert, preferences)).await;
        sent.unwrap_or_else(|_| Err("There was no answer in time.".to_owned()))
    }

    async fn deliver(&self, alert: &Alert, preferences: &Preferences) -> Result<(), String> {
        match alert.channel {
            Channel::Webhook => {
                post(alert, preferences.webhook.as_deref().ok_or("The webhook has been removed.")?).await
            }
            Channel::Email => {
                let server = self
                    .environment
                    .mail
                    .as_ref()
                    .ok_or("No mail server is set. Set WCO_SMTP_URL and WCO_SMTP_FROM.")?;
                mail(alert, &preferences.emails, server).await
            }
        }
    }
}

/// The URL is a secret, so no error holds it.
async fn post(alert: &Alert, url: &str) -> Result<(), String> {
    // Slack reads these three as links and mentions.
    let text = format!("{}\n{}", alert.subject, alert.text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;");
    let send = async {
        let client = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none()).build()?;
        client.post(url).json(&json!({"text": text, "mrkdwn": false})).send().await
    };
    let status = send
        .await
        .map_err(|error| format!("The webhook could not be reached ({}).", error.without_url()))?
        .status();
    status.is_success().then_some(()).ok_or_else(|| format!("The webhook answered {status}."))
}

async fn mail(alert: &Alert, to: &[String], server: &Mail) -> Result<(), String> {
    let from: lettre::message::Mailbox = server
        .from
        .as_ref()
        .and_then(|from| from.parse().ok())
        .ok_or("Set WCO_SMTP_FROM to the sender's address.")?;
    // Gmail refuses mail that has no id.
    let id = format!("<{}@{}>", uuid::Uuid::now_v7(), from.email.domain());
    let start = Message::builder()
        .message_id(Some(id))
        .from(from)
        .subject(&alert.subject)
        .header(ContentType::TEXT_PLAIN);
    let addressed = to
        .iter()
        .filter_map(|address| address.parse().ok())
        .fold(start, |message, address| message.to(address));
    let message = addressed
        .body(alert.text.clone())
        .map_err(|error| format!("The mail could not be written ({error})."))?;
    let transport = AsyncSmtpTransport::<Tokio1Executor>::from_url(server.url.reveal());
    let transport = transport
        .map_err(|_| "WCO_SMTP_URL cannot be read. Write it like smtps://USER:PASSWORD@HOST.")?
        .build::<Tokio1Executor>();
    transport.send(message).await.map(drop).map_err(|error| format!("The mail was not taken ({error})."))
}
