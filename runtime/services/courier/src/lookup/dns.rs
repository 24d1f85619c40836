//! Asks the system's name servers for MX, SRV and TXT records, which the C library's `getaddrinfo`
//! does not give. Each function blocks.

use std::io::{self, Read, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpStream, UdpSocket};
use std::time::Duration;

use rustix::net::{AddressFamily, SocketFlags, SocketType, socket_with};
use simple_dns::rdata::RData;
use simple_dns::{CLASS, Name, Packet, PacketFlag, Question, RCODE, TYPE};

const TIMEOUT: Duration = Duration::from_secs(3);
/// How many questions are sent for one answer, to each name server in turn.
const TRIES: usize = 3;

/// Where a domain offers a service.
pub(super) struct Target {
    pub(super) host: String,
    pub(super) port: u16,
}

/// The hosts that take a domain's mail, the preferred one first.
pub(super) fn mail_exchangers(domain: &str) -> io::Result<Vec<String>> {
    let mut found = records(domain, TYPE::MX, |data| match data {
        RData::MX(mx) => Some((mx.preference, host_of(&mx.exchange)?)),
        _ => None,
    })?;
    found.sort();
    Ok(found.into_iter().map(|(_, host)| host).collect())
}

/// The preferred target of a name such as `_imaps._tcp.example.com`.
pub(super) fn service(name: &str) -> io::Result<Option<Target>> {
    let found = records(name, TYPE::SRV, |data| match data {
        RData::SRV(srv) if srv.port != 0 => {
            let target = Target { host: host_of(&srv.target)?, port: srv.port };
            Some(((srv.priority, u16::MAX - srv.weight), target))
        }
        _ => None,
    })?;
    Ok(found.into_iter().min_by_key(|(rank, _)| *rank).map(|(_, target)| target))
}

/// The `path` in the TXT record of a service's name (RFC 6764, section 4).
pub(super) fn path(name: &str) -> io::Result<Option<String>> {
    let paths = records(name, TYPE::TXT, |data| match data {
        RData::TXT(text) => text.attributes().remove("path").flatten(),
        _ => None,
    })?;
    Ok(paths.into_iter().find(|path| path.starts_with('/')))
}

/// `None` for the name ".", which says that there is no such service.
fn host_of(name: &Name) -> Option<String> {
    super::host_name(&name.to_string())
}

fn name_servers() -> Vec<IpAddr> {
    let settings = std::fs::read_to_string("/etc/resolv.conf").unwrap_or_default();
    let address =
        |line: &str| line.strip_prefix("nameserver")?.split_whitespace().next()?.parse().ok();
    let listed: Vec<IpAddr> = settings.lines().filter_map(address).collect();
    if listed.is_empty() { vec![Ipv4Addr::LOCALHOST.into()] } else { listed }
}

/// A name that does not exist has no records. An error means that no name server could tell.
fn records<T>(name: &str, kind: TYPE, read: impl Fn(&RData) -> Option<T>) -> io::Result<Vec<T>> {
    let id = ngari_random::random_hex(2).map_err(io::Error::other)?;
    let mut query = Packet::new_query(u16::from_str_radix(&id, 16).map_err(io::Error::other)?);
    query.set_flags(PacketFlag::RECURSION_DESIRED);
    let name = Name::new(name).map_err(io::Error::other)?;
    query.questions.push(Question::new(name, kind.into(), CLASS::IN.into(), false));
    let question = query.build_bytes_vec().map_err(io::Error::other)?;

    let ask = |server: SocketAddr| {
        let mut bytes = over_udp(server, &question)?;
        if simple_dns::header_buffer::has_flags(&bytes, PacketFlag::TRUNCATION) == Ok(true) {
            bytes = over_tcp(server, &question)?;
        }
        let answer = Packet::parse(&bytes).map_err(io::Error::other)?;
        if answer.id() != query.id() || !matches!(answer.rcode(), RCODE::NoError | RCODE::NameError)
        {
            return Err(io::Error::other("the name server cannot answer"));
        }
        Ok(answer.answers.iter().filter_map(|record| read(&record.rdata)).collect())
    };
    let mut outcome = Ok(Vec::new());
    for server in name_servers().into_iter().cycle().take(TRIES) {
        outcome = ask(SocketAddr::new(server, 53));
        if outcome.is_ok() {
            break;
        }
    }
    outcome
}

fn over_udp(server: SocketAddr, question: &[u8]) -> io::Result<Vec<u8>> {
    // The standard library makes a UDP socket only by binding it, which the sandbox forbids.
    let family = if server.is_ipv4() { AddressFamily::INET } else { AddressFamily::INET6 };
    let socket =
        UdpSocket::from(socket_with(family, SocketType::DGRAM, SocketFlags::CLOEXEC, None)?);
    socket.connect(server)?;
    socket.set_read_timeout(Some(TIMEOUT))?;
    socket.send(question)?;
    let mut answer = vec![0; 4096];
    let length = socket.recv(&mut answer).map_err(|error| match error.kind() {
        io::ErrorKind::WouldBlock => io::Error::other("the name server does not answer"),
        _ => error,
    })?;
    answer.truncate(length);
    Ok(answer)
}

fn over_tcp(server: SocketAddr, question: &[u8]) -> io::Result<Vec<u8>> {
    let mut stream = TcpStream::connect_timeout(&server, TIMEOUT)?;
    stream.set_read_timeout(Some(TIMEOUT))?;
    stream.write_all(&[&(question.len() as u16).to_be_bytes(), question].concat())?;
    let mut length = [0; 2];
    stream.read_exact(&mut length)?;
    let mut answer = vec![0; u16::from_be_bytes(length).into()];
    stream.read_exact(&mut answer)?;
    Ok(answer)
}
