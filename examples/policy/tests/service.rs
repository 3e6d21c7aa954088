//! A hostile request costs that request, and the good ones around it are answered.

use lungo_rt::{Limits, Stopped};
use policy::Rule;
use policy::service::{Answer, Service};
use serde_json::json;
use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::thread;
use std::time::Duration;

/// Each group of a request is looked up in each rule.
const RULES: usize = 10_000;

fn start(deadline: Duration) -> SocketAddr {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    listener.set_nonblocking(true).unwrap();
    let address = listener.local_addr().unwrap();
    let rule = |n| json!({ "effect": "grant", "rights": 1, "groups": [format!("team{n}")] });
    let rules: Vec<Rule> = serde_json::from_value((0..RULES).map(rule).collect()).unwrap();
    let service = Service::new(&rules, Limits::new().time(deadline).memory(8 << 20));
    let serve = async { service.serve(listener.try_into()?).await };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build().unwrap();
    thread::spawn(move || runtime.block_on(serve));
    address
}

fn request(groups: &[&str], wanted: u8) -> String {
    json!({ "groups": groups, "address": 1, "hour": 9, "wanted": wanted }).to_string()
}

fn send(address: SocketAddr, request: &str) -> TcpStream {
    let mut client = TcpStream::connect(address).unwrap();
    client.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    writeln!(client, "{request}").unwrap();
    client
}

fn receive(client: TcpStream) -> Answer {
    serde_json::from_str(&BufReader::new(client).lines().next().unwrap().unwrap()).unwrap()
}

fn good_requests_are_answered(address: SocketAddr) {
    assert_eq!(receive(send(address, &request(&["team7"], 1))), Answer::Allowed);
    assert_eq!(receive(send(address, &request(&["team7"], 2))), Answer::Denied(vec![7u8.into()]));
}

fn slow() -> String {
    request(&vec!["nobody"; 100_000], 1)
}

#[test]
fn hostile_requests_are_refused_among_good_ones() {
    let address = start(Duration::from_secs(4));
    let hostile = [slow(), request(&vec![""; 300_000], 1), "{ \"hour\": 99".to_owned()];
    let clients =
        hostile.map(|request| (send(address, &request), good_requests_are_answered(address)).0);
    let [slow, greedy, broken] = clients.map(receive);
    assert_eq!(slow, Answer::Refused(Stopped::Time.to_string()));
    assert_eq!(greedy, Answer::Refused(Stopped::Memory.to_string()));
    assert!(matches!(broken, Answer::Refused(_)));
    good_requests_are_answered(address);
}

#[test]
fn a_client_that_goes_cancels_its_request() {
    let address = start(Duration::from_secs(3600));
    let clients = [(); 4].map(|()| send(address, &slow()));
    clients.iter().for_each(|client| client.shutdown(std::net::Shutdown::Write).unwrap());
    for client in clients {
        assert_eq!(receive(client), Answer::Refused(Stopped::Cancelled.to_string()));
    }
    good_requests_are_answered(address);
}
