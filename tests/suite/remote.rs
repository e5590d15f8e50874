//! The remote source, against servers that these tests start on loopback.

#[path = "../../examples/agent-source/service.rs"]
mod service;

use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use serde_json::json;
use service::{AgentDef, AgentMcpServer, AgentSource};
use tonic::transport::server::TcpIncoming;
use tonic::transport::{Certificate, Identity, Server, ServerTlsConfig};
use tonic::{Request, Status};

use crate::support::terminal::Terminal;
use crate::support::{Sandbox, raw_control};

type Reply = Result<Vec<AgentDef>, Status>;

/// A server that runs until this is dropped.
pub(crate) struct Served {
    pub address: String,
    _runtime: tokio::runtime::Runtime,
}

impl Served {
    /// The command line that runs `command` against this server.
    fn line(&self, command: &str) -> String {
        format!("{command} --agent-source-url {}", self.address)
    }
}

fn runtime() -> tokio::runtime::Runtime {
    tokio::runtime::Builder::new_multi_thread()
        .worker_threads(1)
        .enable_all()
        .build()
        .unwrap()
}

/// Starts a server on a free loopback port. `answer` gives the reply to each request.
pub(crate) fn serve(
    tls: Option<ServerTlsConfig>,
    answer: impl Fn(&Request<()>) -> Reply + Send + Sync + 'static,
) -> Served {
    let runtime = runtime();
    let listener = runtime
        .block_on(tokio::net::TcpListener::bind("127.0.0.1:0"))
        .unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let mut server = Server::builder();
    if let Some(tls) = tls {
        server = server.tls_config(tls).unwrap();
    }
    runtime.spawn(
        server.serve_with_incoming(AgentSource(Arc::new(answer)), TcpIncoming::from(listener)),
    );
    Served {
        address,
        _runtime: runtime,
    }
}

fn named(name: &str) -> AgentDef {
    AgentDef {
        name: name.to_owned(),
        description: "Served.".to_owned(),
        ..AgentDef::default()
    }
}

/// A reply with the one agent `served`.
pub(crate) fn one(_: &Request<()>) -> Reply {
    Ok(vec![named("served")])
}

/// Writes `NAME-ca.pem`, and `NAME.pem` with `NAME.key` for 127.0.0.1.
fn certificates(sandbox: &Sandbox, name: &str) -> (Certificate, Identity) {
    let mut authority = CertificateParams::default();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    authority
        .distinguished_name
        .push(rcgen::DnType::CommonName, name);
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    let key = KeyPair::generate().unwrap();
    let leaf = CertificateParams::new(["127.0.0.1".to_owned()])
        .unwrap()
        .signed_by(&key, &authority)
        .unwrap();
    sandbox
        .write(format!("{name}-ca.pem"), authority.pem())
        .write(format!("{name}.pem"), leaf.pem())
        .write(format!("{name}.key"), key.serialize_pem());
    (
        Certificate::from_pem(authority.pem()),
        Identity::from_pem(leaf.pem(), key.serialize_pem()),
    )
}

/// Entries that each meet one of Mecatl's rules for a reply.
fn awkward_entries(_: &Request<()>) -> Reply {
    let too_many_tools = AgentDef {
        tools: vec!["x".to_owned(); 257],
        ..named("b")
    };
    let not_normalised = AgentDef {
        description: "one\ntwo".to_owned(),
        tools: ["Read", "Bash", "Grep, Glob"].map(str::to_owned).into(),
        ..named(" b ")
    };
    let too_long = AgentDef {
        description: "é".repeat(1500),
        body: " x".repeat(20_000),
        ..named("a")
    };
    Ok(vec![
        too_many_tools,
        not_normalised,
        named("b"),
        named(" "),
        too_long,
    ])
}

#[test]
fn it_replaces_the_local_folders() {
    let served = serve(None, one);
    Sandbox::new()
        .agent("local", "")
        .run(&served.line("list"))
        .says(0, &["served", "replaced by the remote source"])
        .omits("local.md");
}

#[test]
fn entries_are_sorted_and_a_dropped_one_claims_no_name() {
    let served = serve(None, awkward_entries);
    let sandbox = Sandbox::new();
    sandbox
        .run(&served.line("list"))
        .says(0, &["more than 256", "the name is blank"]);

    let listed = sandbox.json(&served.line("list"));
    let mut statuses = Vec::new();
    for entry in listed["harnesses"][0]["definitions"].as_array().unwrap() {
        statuses.push(json!([entry["name"], entry["status"]]));
    }
    let expected = json!([
        ["a", "active"],
        ["b", "active"],
        ["b", "shadowed"],
        ["b", "invalid"],
        [null, "invalid"]
    ]);
    assert_eq!(json!(statuses), expected);
}

#[test]
fn texts_are_capped_and_lists_are_taken_as_sent() {
    let served = serve(None, awkward_entries);
    let sandbox = Sandbox::new();

    let listed = sandbox.json(&served.line("list"));
    let definitions = &listed["harnesses"][0]["definitions"];
    assert_eq!(definitions[0]["description"].as_str().unwrap().len(), 1999);
    assert_eq!(definitions[1]["description"], "one two");

    let long = sandbox.json(&served.line("preview a"));
    let instructions = long["previews"][0]["instructions"].as_str().unwrap();
    assert_eq!(instructions.len(), 32768);

    let with_tools = sandbox.json(&served.line("preview b --trust trusted"));
    assert_eq!(with_tools["previews"][0]["tools"], json!(["Read"]));
}

#[test]
fn only_1024_are_kept() {
    let served = serve(None, |_| {
        Ok((0..1025).map(|at| named(&format!("a{at}"))).collect())
    });
    Sandbox::new()
        .run(&served.line("list"))
        .says(0, &["1024 active, 1 invalid", "past the 1,024"]);
}

#[test]
fn review_shows_what_the_service_switches_on_without_its_secrets() {
    let served = serve(None, |_| {
        let headers = [(
            "Authorization".to_owned(),
            "Bearer made-up-value-4410".to_owned(),
        )]
        .into();
        let server = AgentMcpServer {
            name: "wiki".to_owned(),
            url: "https://wiki.example.com".to_owned(),
            headers,
        };
        let hooks = [("Stop".to_owned(), "touch RAN".to_owned())].into();
        Ok(vec![AgentDef {
            mcp_servers: vec![server],
            hooks,
            body: "x\u{1b}[2J".to_owned(),
            ..named("a")
        }])
    });
    let sandbox = Sandbox::new();
    sandbox.run(&served.line("review --all")).says(
        1,
        &[
            "touch RAN",
            "wiki.example.com",
            "a credential",
            "terminal escape",
            "applies already",
        ],
    );
    for command in [
        "review",
        "check",
        "show a",
        "preview a",
        "preview a --format json",
        "review --format sarif",
    ] {
        let run = sandbox.run(&served.line(command));
        // The command must have run, or its silence would prove nothing.
        assert!(!run.out.is_empty(), "{command}");
        run.omits("made-up-value");
        assert_eq!(raw_control(&run.out), None, "{command}");
    }
}

#[test]
fn tls_checks_the_server() {
    let mut sandbox = Sandbox::new();
    let served = serve(
        Some(ServerTlsConfig::new().identity(certificates(&sandbox, "server").1)),
        one,
    );
    certificates(&sandbox, "other");
    let list = served.line("list");
    sandbox
        .run(&format!(
            "{list} --driver-tls --driver-tls-ca server-ca.pem"
        ))
        .says(0, &["served"]);
    sandbox
        .run(&format!("{list} --driver-tls --driver-tls-ca other-ca.pem"))
        .fails("bad certificate: no trusted authority signed it")
        .omits("UnknownIssuer");
    sandbox.run(&list).fails("TLS");
    // The system's roots, pointed at each authority in turn.
    sandbox
        .set("SSL_CERT_FILE", "server-ca.pem")
        .run(&format!("{list} --driver-tls"))
        .says(0, &["served"]);
    sandbox
        .set("SSL_CERT_FILE", "other-ca.pem")
        .run(&format!("{list} --driver-tls"))
        .fails("bad certificate");
}

#[test]
fn mutual_tls_needs_the_client_certificate() {
    let sandbox = Sandbox::new();
    let tls = ServerTlsConfig::new()
        .identity(certificates(&sandbox, "server").1)
        .client_ca_root(certificates(&sandbox, "client").0);
    let served = serve(Some(tls), one);
    let list = served.line("list --driver-tls --driver-tls-ca server-ca.pem");
    sandbox
        .run(&format!(
            "{list} --driver-tls-cert client.pem --driver-tls-key client.key"
        ))
        .says(0, &["served"]);
    sandbox
        .run(&list)
        .fails("agent source")
        .omits("CertificateRequired");
    sandbox
        .run(&format!("{list} --driver-tls-cert client.pem"))
        .fails("go together");
}

#[test]
fn the_token_is_sent_and_never_printed() {
    let served = serve(None, |request| {
        match request
            .metadata()
            .get("authorization")
            .map(|value| value.to_str().unwrap())
        {
            Some("Bearer right") => Ok(vec![named("served")]),
            other => Err(Status::unauthenticated(format!("not {other:?}"))),
        }
    });
    let mut sandbox = Sandbox::new();
    let list = served.line("list");
    sandbox
        .set("MECATL_DRIVER_AUTH_TOKEN", "right")
        .run(&list)
        .says(0, &["served"]);
    sandbox
        .set("MECATL_DRIVER_AUTH_TOKEN", "made-up")
        .run(&list)
        .fails("Unauthenticated")
        .omits("made-up");
    sandbox
        .run(&format!("{list} --driver-auth-token right"))
        .says(0, &["served"]);
    sandbox
        .run("--harness mecatl --help")
        .says(0, &["MECATL_DRIVER_AUTH_TOKEN"])
        .omits("made-up");
}

#[test]
fn unix_sockets_need_no_tls() {
    let sandbox = Sandbox::new();
    let runtime = runtime();
    let path = sandbox.path("/agents.sock");
    let listener = runtime
        .block_on(async { tokio::net::UnixListener::bind(&path) })
        .unwrap();
    let incoming = futures_util::stream::poll_fn(move |context| {
        listener
            .poll_accept(context)
            .map(|accepted| Some(accepted.map(|(stream, _)| stream)))
    });
    runtime.spawn(Server::builder().serve_with_incoming(AgentSource(Arc::new(one)), incoming));
    sandbox
        .run(&format!("list --agent-source-url unix:{}", path.display()))
        .says(0, &["served"]);
}

#[test]
fn a_silent_server_times_out_with_no_fallback() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = silent.local_addr().unwrap();
    Sandbox::new()
        .agent("local", "")
        .run(&format!(
            "list --agent-source-url {address} --agent-source-timeout 0.2"
        ))
        .fails("too slow")
        .omits("local");
}

#[test]
fn it_cannot_be_combined_with_a_named_folder() {
    let served = serve(None, one);
    Sandbox::new()
        .run(&served.line("list --agents-dir x"))
        .fails("cannot be used with --agents-dir");
}

#[test]
fn a_missing_socket_is_an_error() {
    let sandbox = Sandbox::new();
    let socket = sandbox.path("/nobody.sock");
    sandbox
        .run(&format!(
            "list --agent-source-url unix:{}",
            socket.display()
        ))
        .fails("cannot connect");
}

#[test]
fn a_reply_over_the_limit_is_an_error() {
    let served = serve(None, |_| {
        Ok(vec![AgentDef {
            body: "x".repeat(65 << 20),
            ..named("a")
        }])
    });
    Sandbox::new()
        .run(&served.line("list --agent-source-timeout 60"))
        .fails("too large");
}

#[test]
fn the_inspector_fetches_once_and_again_on_request() {
    let calls = AtomicUsize::new(0);
    let served = serve(None, move |_| {
        Ok(vec![named(&format!(
            "call-{}",
            calls.fetch_add(1, Ordering::Relaxed)
        ))])
    });
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::muster(&sandbox, &["--agent-source-url", &served.address]);
    terminal
        .sees("call-0")
        .send("G")
        .sees("this folder is replaced")
        .send("g")
        .send("t")
        .sees("trusted (what-if)")
        .sees("call-0")
        .send("R")
        .sees("call-1");
}

#[test]
fn out_of_range_from_the_server_is_a_refusal() {
    let served = serve(None, |_| Err(Status::out_of_range("no such page")));
    Sandbox::new()
        .run(&served.line("list"))
        .fails("refused the call (OutOfRange): no such page")
        .omits("too large");
}

#[test]
fn the_server_is_told_the_deadline() {
    let served = serve(None, |request| {
        match request.metadata().get("grpc-timeout") {
            Some(deadline) => Ok(vec![named(deadline.to_str().unwrap())]),
            None => Err(Status::invalid_argument("no deadline")),
        }
    });
    let list = served.line("list");
    let sandbox = Sandbox::new();
    sandbox
        .run(&format!("{list} --agent-source-timeout 30"))
        .says(0, &["30000000u"]);
    sandbox
        .run(&format!("{list} --agent-source-timeout 1e15"))
        .says(0, &["99999999S"]);
}
