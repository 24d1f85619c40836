//! The node's own certificate authority, and the owner's certificate.
//!
//! Its keys are P-256, since browsers take no Ed25519 certificate. It can vouch for no name but the
//! node's own, so a device that trusts it is not open to it for other sites' names.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::PoisonError;

use jiff::civil::{Date, date};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use ngari_audit::{Entry, Hash, Value};
use ngari_channel::{Fault, OrFault};
use ngari_messages::certificates::{Certified, Tls};
use rcgen::{
    BasicConstraints, CertificateParams, DnType, ExtendedKeyUsagePurpose, GeneralSubtree, IsCa,
    Issuer, KeyPair, KeyUsagePurpose, NameConstraints, SanType, date_time_ymd,
};
use rustls_pki_types::CertificateDer;
use rustls_pki_types::pem::PemObject;
use serde::{Deserialize, Serialize};

use crate::Custody;

const FORMAT: u32 = 1;
const HOLDER: &str = "tls";
/// A clock that says less is wrong.
const EARLIEST: Date = date(2026, 12, 1);
/// Apple's systems take at most 825.
const LEAF_DAYS: i32 = 397;
const RENEWAL_DAYS: i32 = 200;
const MOST_LEAVES: usize = 64;

/// Each key in it is encrypted as an account's password is.
#[derive(Clone, Serialize, Deserialize)]
struct Stored {
    format: u32,
    authority: Certified,
    owners: Option<Certified>,
}

pub(crate) struct Authority {
    stored: Stored,
    /// Each with its day, and in memory only.
    leaves: HashMap<IpAddr, (Date, Certified)>,
    /// With its key in the clear.
    owners: Option<Certified>,
}

fn failed(error: impl ToString) -> Fault {
    Fault::new(format!("cannot make a certificate: {}", error.to_string()), "Try again.")
}

fn named(name: String, (from, to): (Date, Date)) -> CertificateParams {
    let time = |day: Date| date_time_ymd(day.year().into(), day.month() as u8, day.day() as u8);
    let mut parameters = CertificateParams::default();
    parameters.distinguished_name.push(DnType::CommonName, name);
    (parameters.not_before, parameters.not_after) = (time(from), time(to));
    parameters
}

fn names(node_id: &str) -> [String; 2] {
    [format!("{node_id}.local"), "localhost".into()]
}

fn root(node_id: &str) -> CertificateParams {
    let mut root = named(format!("{node_id} authority"), (EARLIEST, date(2066, 1, 1)));
    root.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
    root.key_usages = vec![KeyUsagePurpose::KeyCertSign, KeyUsagePurpose::CrlSign];
    let permitted_subtrees = names(node_id).map(GeneralSubtree::DnsName).into();
    root.name_constraints = Some(NameConstraints { permitted_subtrees, excluded_subtrees: vec![] });
    root
}

fn leaf(node_id: &str, key: &str, address: IpAddr, day: Date) -> Result<Certified, rcgen::Error> {
    let mut leaf = named(names(node_id)[0].clone(), (day - 2.days(), day + LEAF_DAYS.days()));
    for name in names(node_id) {
        leaf.subject_alt_names.push(SanType::DnsName(name.try_into()?));
    }
    // Loopback is for a forwarded port.
    let loopback = [Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()];
    let addresses = loopback.into_iter().filter(|it| *it != address).chain([address]);
    leaf.subject_alt_names.extend(addresses.map(SanType::IpAddress));
    leaf.is_ca = IsCa::ExplicitNoCa;
    leaf.key_usages = vec![KeyUsagePurpose::DigitalSignature];
    leaf.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
    leaf.use_authority_key_identifier_extension = true;
    let (own, issuer) = (KeyPair::generate()?, Issuer::new(root(node_id), KeyPair::from_pem(key)?));
    Ok(Certified { chain: leaf.signed_by(&own, &issuer)?.pem(), key: own.serialize_pem() })
}

impl Custody {
    fn with_authority<T>(
        &self,
        work: impl FnOnce(&mut Authority) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        match &mut *self.authority.lock().unwrap_or_else(PoisonError::into_inner) {
            Some(authority) => work(authority),
            unread => work(unread.insert(self.open_authority(self.read_authority()?)?)),
        }
    }

    fn open_authority(&self, stored: Stored) -> Result<Authority, Fault> {
        let open = |it: Certified| Ok(Certified { key: self.decrypt(HOLDER, &it.key)?, ..it });
        let owners: Result<_, Fault> = stored.owners.clone().map(open).transpose();
        Ok(Authority { stored, leaves: HashMap::new(), owners: owners? })
    }

    /// The first use makes it.
    fn read_authority(&self) -> Result<Stored, Fault> {
        let path = self.state.certificates();
        let unreadable = || {
            Fault::new(
                format!("{} is damaged, or is of a newer format", path.display()),
                "Run a later ngari. Or remove the file, and give clients the new authority.",
            )
        };
        match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => self.make_authority(),
            read => serde_json::from_slice(&read.cannot(format!("read {}", path.display()))?)
                .ok()
                .filter(|stored: &Stored| stored.format == FORMAT)
                .ok_or_else(unreadable),
        }
    }

    fn make_authority(&self) -> Result<Stored, Fault> {
        let key = KeyPair::generate().map_err(failed)?;
        let certificate = root(&self.identity()?.node_id).self_signed(&key).map_err(failed)?;
        let key = self.encrypt(HOLDER, &key.serialize_pem())?;
        let authority = Certified { chain: certificate.pem(), key };
        let stored = Stored { format: FORMAT, authority, owners: None };
        self.save_authority(&stored).map(|()| stored)
    }

    fn save_authority(&self, stored: &Stored) -> Result<(), Fault> {
        let path = self.state.certificates();
        let folder = path.parent().unwrap_or(&path);
        let save = || {
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(&serde_json::to_vec(stored)?)?;
            file.as_file().sync_all()?;
            file.persist(&path)?;
            File::open(folder)?.sync_all()
        };
        save().cannot(format!("write {}", path.display()))
    }

    pub fn tls(&self) -> Result<Tls, Fault> {
        let [name, _] = names(&self.identity()?.node_id);
        self.with_authority(|it| {
            let authority = it.stored.authority.chain.clone();
            let der = CertificateDer::from_pem_slice(authority.as_bytes()).map_err(failed)?;
            let has_owners_certificate = it.owners.is_some();
            Ok(Tls { authority, fingerprint: Hash::of(der), name, has_owners_certificate })
        })
    }

    /// The caller has checked that the key fits the certificate.
    pub fn use_certificate(&self, owners: Option<Certified>) -> Result<(), Fault> {
        self.with_authority(|authority| {
            let mut stored = Stored { owners, ..authority.stored.clone() };
            let mut entry = Entry::new("certificate_changed");
            if let Some(Certified { chain, key }) = &mut stored.owners {
                entry = entry.with("chain_sha256", Value::public(Hash::of(chain)));
                *key = self.encrypt(HOLDER, key)?;
            }
            self.record(entry)?;
            self.save_authority(&stored)?;
            *authority = self.open_authority(stored)?;
            Ok(())
        })
    }

    /// A new address, or a clock that has been set, gets a new leaf.
    pub fn certificates(&self, address: IpAddr) -> Result<Vec<Certified>, Fault> {
        let node_id = self.identity()?.node_id;
        let today = TimeZone::UTC.to_datetime(Timestamp::now()).date().max(EARLIEST);
        self.with_authority(|Authority { stored, leaves, owners }| {
            let has_room = leaves.len() < MOST_LEAVES;
            leaves.retain(|_, (day, _)| {
                has_room && (*day..*day + RENEWAL_DAYS.days()).contains(&today)
            });
            let own = match leaves.get(&address) {
                Some((_, own)) => own.clone(),
                None => {
                    let key = self.decrypt(HOLDER, &stored.authority.key)?;
                    let own = leaf(&node_id, &key, address, today).map_err(failed)?;
                    leaves.insert(address, (today, own.clone()));
                    own
                }
            };
            Ok(owners.iter().cloned().chain([own]).collect())
        })
    }
}
