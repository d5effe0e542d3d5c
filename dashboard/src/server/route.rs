//! One route: how it is reached, by whom, and how it is described.

use axum::handler::Handler;
use axum::routing::{self, MethodRouter};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use wco_report::Role;

use super::App;

pub type Describe = fn(&mut SchemaGenerator) -> Schema;

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Open,
    From(Role),
    /// The server's owner.
    Owner,
}

#[derive(Clone, Copy)]
pub enum Content {
    None,
    Json(Describe),
    /// A media type.
    Other(&'static str),
}

pub struct Route {
    pub method: &'static str,
    pub path: &'static str,
    pub access: Access,
    pub summary: &'static str,
    pub handler: MethodRouter<App>,
    pub query: Vec<Describe>,
    pub request: Content,
    pub response: Content,
}

macro_rules! methods {
    ($($method:ident),*) => {
        $(pub fn $method<T: 'static>(path: &'static str, access: Access, handler: impl Handler<T, App>, summary: &'static str) -> Route {
            let (method, handler) = (stringify!($method), routing::$method(handler));
            Route { method, path, access, summary, handler, query: Vec::new(), request: Content::None, response: Content::None }
        })*
    };
}

methods!(get, post, put, patch, delete);

impl Route {
    pub fn query<T: JsonSchema>(mut self) -> Route {
        self.query.push(T::json_schema);
        self
    }

    pub fn takes<T: JsonSchema>(self) -> Route {
        Route { request: Content::Json(SchemaGenerator::subschema_for::<T>), ..self }
    }

    pub fn takes_media(self, media: &'static str) -> Route {
        Route { request: Content::Other(media), ..self }
    }

    pub fn gives<T: JsonSchema>(self) -> Route {
        Route { response: Content::Json(SchemaGenerator::subschema_for::<T>), ..self }
    }

    pub fn gives_media(self, media: &'static str) -> Route {
        Route { response: Content::Other(media), ..self }
    }
}
