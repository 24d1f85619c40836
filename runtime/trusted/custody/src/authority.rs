//! The node's own certificate authority, and the owner's certificate.
//!
//! Its keys are P-256, since browsers take no Ed25519 certificate. It can vouch only for the
//! node's own names and for private addresses, so a device that trusts it is not open to it for any
//! site on the internet.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::PoisonError;

use jiff::civil::{Date, date};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ToSpan};
use ngari_audit::{Hash, Value};
use ngari_error::{Fault, OrFault};
use ngari_events::AuditEvent;
use ngari_notary_api::owner_commands::Tls;
use ngari_service::certificates::Certified;
use rcgen::{
    BasicConstraints, CertificateParams, DnType, ExtendedKeyUsagePurpose, GeneralSubtree, IsCa,
    Issuer, KeyPair, KeyUsagePurpose, NameConstraints, SanType, date_time_ymd,
};
use rustls_pki_types::CertificateDer;
use rustls_pki_types::pem::PemObject;
use serde::{Deserialize, Serialize};

use crate::Custody;
use crate::error::CustodyError;
use crate::private_ranges::{is_private, private_subnets};

const FORMAT: u32 = 1;
const HOLDER: &str = "tls";
/// A clock that says less is wrong.
const EARLIEST: Date = date(2026, 12, 1);
/// Apple's systems take at most 825.
const LEAF_DAYS: i32 = 397;
const RENEWAL_DAYS: i32 = 200;
const MOST_LEAVES: usize = 64;
/// How long `status` asks the owner to install an authority that has taken another's place.
const REPLACEMENT_NOTICE: SignedDuration = SignedDuration::from_hours(30 * 24);

/// Each key in it is encrypted as an account's password is.
#[derive(Clone, Serialize, Deserialize)]
struct Stored {
    format: u32,
    authority: Certified,
    owners: Option<Certified>,
    /// False for an authority of release 0.1.0, which could sign for any address.
    #[serde(default)]
    is_limited_in_addresses: bool,
    /// When it took the place of such a one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    replaced_at: Option<Timestamp>,
}

pub(crate) struct Authority {
    stored: Stored,
    /// The certificate issued for each address, with its day of issue. These are kept in memory
    /// only.
    leaves: HashMap<IpAddr, (Date, Certified)>,
    /// The certificate that the owner supplied, if any, with its private key decrypted.
    owners: Option<Certified>,
}

fn failed(error: impl ToString) -> Fault {
    CustodyError::CannotMakeCertificate { cause: error.to_string() }.into()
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
    // Names of other kinds, such as mail addresses, are not constrained, and are of no use to a server.
    root.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
    let mut permitted_subtrees = Vec::from(names(node_id).map(GeneralSubtree::DnsName));
    permitted_subtrees.extend(private_subnets().map(GeneralSubtree::IpAddress));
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
    // One address outside the constraints would make the certificate invalid for its names too.
    let addresses = addresses.filter(|it| is_private(*it));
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

    /// Reads the stored certificate authority. Returns `None` if none has been created yet.
    fn stored_authority(&self) -> Result<Option<Stored>, Fault> {
        let path = self.state.certificates();
        let unreadable =
            || CustodyError::UnreadableCertificates { path: path.display().to_string() }.into();
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.cannot(format!("read {}", path.display()))?,
        };
        let stored = serde_json::from_slice::<Stored>(&bytes).ok();
        stored.filter(|it| it.format == FORMAT).map(Some).ok_or_else(unreadable)
    }

    /// The first use makes it. One that could sign for any address is replaced, key and all: devices
    /// go on trusting its certificate, which is harmless only once nobody has that key.
    fn read_authority(&self) -> Result<Stored, Fault> {
        let earlier = match self.stored_authority()? {
            Some(stored) if stored.is_limited_in_addresses => return Ok(stored),
            earlier => earlier,
        };
        let key = KeyPair::generate().map_err(failed)?;
        let certificate = root(&self.identity()?.node_id).self_signed(&key).map_err(failed)?;
        let key = self.encrypt(HOLDER, &key.serialize_pem())?;
        if earlier.is_some() {
            self.record(AuditEvent::AuthorityReplaced.entry())?;
        }
        let stored = Stored {
            format: FORMAT,
            authority: Certified { chain: certificate.pem(), key },
            is_limited_in_addresses: true,
            replaced_at: earlier.is_some().then(Timestamp::now),
            owners: earlier.and_then(|it| it.owners),
        };
        self.save_authority(&stored).map(|()| stored)
    }

    /// For a node that starts, so that an unlimited key does not wait for a first use to be removed.
    /// A file that cannot be read is reported when a certificate is wanted.
    pub(crate) fn review_authority(&self) -> Result<(), Fault> {
        let Ok(Some(mut stored)) = self.stored_authority() else { return Ok(()) };
        if !stored.is_limited_in_addresses {
            stored = self.read_authority()?;
        }
        *self.authority_replaced_at.lock().unwrap_or_else(PoisonError::into_inner) =
            stored.replaced_at;
        Ok(())
    }

    pub fn authority_warning(&self) -> Option<String> {
        let replaced_at =
            (*self.authority_replaced_at.lock().unwrap_or_else(PoisonError::into_inner))?;
        (Timestamp::now().duration_since(replaced_at) < REPLACEMENT_NOTICE).then(|| {
            "The node has a new certificate authority, since the old one could sign for any \
             address. On each device that had the old certificate, remove it and install the new \
             one: see Box, Certificate in the console, or `ngari tls show`."
                .into()
        })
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
            let mut entry = AuditEvent::CertificateChanged.entry();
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
