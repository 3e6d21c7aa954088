//! A service that decides requests which it cannot trust.
//!
//! A client connects, sends one request as a line of JSON, and keeps the connection open for the line that answers it.

use crate::{Policy, Request, Rule, explain};
use lungo_rt::{Cancel, Kept, Limits, Nat, Shared};
use serde::{Deserialize, Serialize};
use std::io;
use std::sync::Arc;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;

/// Limits cover Lean code alone, so what Rust reads has a bound of its own.
const LONGEST_REQUEST: u64 = 1 << 20;
/// How many requests are decided at once. Each may take its limit of memory.
const DECIDERS: usize = 2;

/// What a client gets.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Answer {
    /// It has all the rights that it wants.
    Allowed,
    /// It has not. These are the places of the rules that apply to it.
    Denied(Vec<Nat>),
    /// Its request was not decided, for this reason.
    Refused(String),
}

/// Rules that are converted once, and the limits for each request.
pub struct Service {
    rules: Kept<Vec<Rule>>,
    policy: Shared<Policy>,
    limits: Limits,
    deciders: Semaphore,
}

impl Service {
    /// A service that gives each request these `limits`.
    pub fn new(rules: &[Rule], limits: Limits) -> Service {
        let rules = Kept::new(rules);
        Service {
            policy: Shared::new(Policy::mk(&rules)),
            rules,
            limits,
            deciders: Semaphore::new(DECIDERS),
        }
    }

    /// Answers each client of `listener`.
    ///
    /// # Errors
    /// If a connection cannot be accepted.
    pub async fn serve(self, listener: TcpListener) -> io::Result<()> {
        let service = Arc::new(self);
        loop {
            tokio::spawn(service.clone().answer(listener.accept().await?.0));
        }
    }

    async fn answer(self: Arc<Self>, mut client: TcpStream) -> io::Result<()> {
        let mut line = Vec::new();
        BufReader::new((&mut client).take(LONGEST_REQUEST)).read_until(b'\n', &mut line).await?;
        let _turn = self.deciders.acquire().await;
        let (service, cancel) = (self.clone(), Cancel::new());
        let limits = self.limits.clone().cancel(&cancel);
        // A Lean call never yields, so it runs on a thread that may block.
        let mut decision = tokio::task::spawn_blocking(move || service.decide(&line, &limits));
        let answer = tokio::select! {
            answer = &mut decision => answer?,
            _gone = async { tokio::io::copy(&mut client, &mut tokio::io::sink()).await } => {
                cancel.cancel();
                decision.await?
            }
        };
        client.write_all((serde_json::to_string(&answer)? + "\n").as_bytes()).await
    }

    fn decide(&self, line: &[u8], limits: &Limits) -> Answer {
        let request: Request = match serde_json::from_slice(line) {
            Ok(request) => request,
            Err(error) => return Answer::Refused(error.to_string()),
        };
        let decide = || match self.policy.allows(&request) {
            true => Answer::Allowed,
            false => Answer::Denied(explain(&self.rules, &request)),
        };
        limits.run(decide).unwrap_or_else(|stopped| Answer::Refused(stopped.to_string()))
    }
}
