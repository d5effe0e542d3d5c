//! `wco serve`, through its own port.

mod access;
mod alerts;
mod books;
mod documents;
mod failures;
mod jobs;
mod pages;
pub mod postgres;
mod treasury;
mod uploads;
mod walk;
mod weekly;

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use reqwest::header::HeaderMap;
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use crate::user::{BOOKS, User};

const PASSWORD: &str = "four words in a row";

struct Server {
    process: Arc<Mutex<Child>>,
    url: String,
    /// The first admin's.
    code: Option<String>,
    runtime: Runtime,
    client: reqwest::Client,
}

/// What a caller sends to say who they are.
#[derive(Clone, Default)]
struct Caller(Vec<(&'static str, String)>);

struct Answer {
    status: u16,
    headers: HeaderMap,
    text: String,
}

impl Server {
    fn start(user: &User, flags: &[&str]) -> Server {
        Server::of(user.command(&[&["serve", "--port", "0"], flags].concat()))
    }

    fn of(mut command: Command) -> Server {
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        // It is written at once.
        let greeting =
            String::from_utf8(BufReader::new(process.stdout.take().unwrap()).fill_buf().unwrap().to_vec())
                .unwrap();
        let after = |mark| Some(greeting.split_once(mark)?.1.lines().next()?.to_owned());
        let client = reqwest::Client::builder()
            .no_proxy()
            .redirect(reqwest::redirect::Policy::none())
            .build()
            .unwrap();
        let (url, code) = (after("Serving at ").unwrap(), after("code="));
        Server { process: Arc::new(Mutex::new(process)), url, code, runtime: Runtime::new().unwrap(), client }
    }

    /// `route` is a method and a path.
    fn send(&self, caller: &Caller, route: &str, body: impl Into<reqwest::Body>) -> Answer {
        let (method, path) = route.split_once(' ').unwrap();
        let request = self.client.request(method.parse().unwrap(), format!("{}{path}", self.url));
        let request = caller.0.iter().fold(request, |request, (name, value)| request.header(*name, value));
        self.runtime.block_on(async {
            let response =
                request.header("content-type", "application/json").body(body).send().await.unwrap();
            Answer {
                status: response.status().as_u16(),
                headers: response.headers().clone(),
                text: response.text().await.unwrap(),
            }
        })
    }

    fn call(&self, caller: &Caller, route: &str, body: Value) -> Answer {
        self.send(caller, route, body.to_string())
    }

    fn get(&self, caller: &Caller, path: &str) -> Answer {
        self.send(caller, &format!("GET {path}"), "")
    }

    /// As the server's owner, of the company `One`.
    fn set_up(&self) -> Caller {
        let form = json!({"code": self.code, "user": "owner", "password": PASSWORD, "company": "One"});
        self.call(&Caller::default(), "POST /api/welcome", form).session()
    }

    /// [`BOOKS`], each of `changes` replacing or adding a file.
    fn upload(&self, caller: &Caller, changes: &[(&str, &str)]) {
        for (name, text) in BOOKS.iter().chain(changes) {
            self.send(caller, &format!("PUT /api/books/files/{name}"), text.to_string()).json();
        }
    }

    /// Gives the job once it has ended.
    fn run(&self, caller: &Caller, wanted: Value) -> Value {
        let job = self.call(caller, "POST /api/jobs", wanted).json();
        self.states(caller, &job).pop().unwrap()
    }

    fn states(&self, caller: &Caller, job: &Value) -> Vec<Value> {
        let stream = self.get(caller, &format!("/api/jobs/{}/events", job["id"].as_str().unwrap())).text;
        stream.lines().filter_map(|line| serde_json::from_str(line.strip_prefix("data: ")?).ok()).collect()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let mut process = self.process.lock().unwrap();
        drop((process.kill(), process.wait()));
    }
}

impl Caller {
    fn bearer(token: &str) -> Caller {
        Caller(vec![("authorization", format!("Bearer {}", token.trim()))])
    }

    /// A user named for their role.
    fn with_token(user: &User, role: &str, company: &str) -> Caller {
        Caller::bearer(
            &user.run(&["token", "create", "--user", role, "--role", role, "--company", company]).out,
        )
    }
}

impl Answer {
    #[track_caller]
    fn json(&self) -> Value {
        assert!((200..300).contains(&self.status), "{}: {}", self.status, self.text);
        serde_json::from_str(&self.text).unwrap_or_default()
    }

    #[track_caller]
    fn refuses(&self, status: u16, words: &str) {
        let error = serde_json::from_str::<Value>(&self.text).unwrap_or_default()["error"].take();
        let is_shaped = error["code"].is_string() && error["details"].is_array();
        assert!(
            self.status == status && is_shaped && error["message"].as_str().unwrap().contains(words),
            "{}: {}",
            self.status,
            self.text
        );
    }

    fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    fn session(&self) -> Caller {
        let token = self.json()["csrf_token"].as_str().unwrap().to_owned();
        Caller(vec![
            ("cookie", self.header("set-cookie").split(';').next().unwrap().to_owned()),
            ("x-csrf-token", token),
        ])
    }
}

/// The limit only keeps a broken test from hanging.
#[track_caller]
fn eventually<T>(mut find: impl FnMut() -> Option<T>) -> T {
    (0..2400)
        .find_map(|_| find().or_else(|| (std::thread::sleep(Duration::from_millis(50)), None).1))
        .unwrap()
}
