//! `policy RULES.json`: serves those rules on a free port of the loopback address, which it prints.

use lungo_rt::Limits;
use policy::Rule;
use policy::service::Service;
use std::error::Error;
use std::net::Ipv4Addr;
use std::time::Duration;
use tokio::net::TcpListener;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: policy RULES.json")?;
    let rules: Vec<Rule> = serde_json::from_slice(&std::fs::read(path)?)?;
    let limits = Limits::new().time(Duration::from_millis(20)).memory(8 << 20);
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    println!("listening on {}", listener.local_addr()?);
    Ok(Service::new(&rules, limits).serve(listener).await?)
}
