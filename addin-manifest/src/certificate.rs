//! A certificate for localhost, since Office loads add-ins over HTTPS only.

use rcgen::{
    BasicConstraints, CertificateParams, DnType, ExtendedKeyUsagePurpose, IsCa, Issuer, KeyPair,
    KeyUsagePurpose,
};
use sha1::{Digest, Sha1};
use time::{Duration, OffsetDateTime};

pub use rcgen::Error as CertificateError;

/// PEM text. The authority's key is discarded, so trusting it vouches for this certificate alone.
pub struct Certificate {
    /// What the system has to trust.
    pub authority: String,
    pub certificate: String,
    pub key: String,
}

impl Certificate {
    /// Apple refuses server certificates that last more than 825 days.
    pub const VALID_DAYS: u16 = 800;

    pub fn generate() -> Result<Self, CertificateError> {
        let mut authority = params("Crossfoot on this computer", &[])?;
        authority.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
        authority.key_usages = vec![KeyUsagePurpose::KeyCertSign];
        let authority_key = KeyPair::generate()?;
        let authority_pem = authority.self_signed(&authority_key)?.pem();

        let mut server = params("localhost", &["localhost", "127.0.0.1", "::1"])?;
        server.key_usages = vec![KeyUsagePurpose::DigitalSignature];
        server.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
        server.use_authority_key_identifier_extension = true;
        let key = KeyPair::generate()?;
        let certificate = server.signed_by(&key, &Issuer::new(authority, authority_key))?.pem();
        Ok(Self { authority: authority_pem, certificate, key: key.serialize_pem() })
    }
}

/// What a certificate says of itself.
pub struct Particulars {
    /// The SHA-1 digest in hexadecimal, by which Windows and macOS find it in a store.
    pub thumbprint: String,
    expires: OffsetDateTime,
}

impl Particulars {
    /// With fewer days left than this, the user is asked to install again.
    pub const RENEW_WITHIN_DAYS: i64 = 60;

    /// Of the first certificate in a PEM text.
    pub fn read(pem: &[u8]) -> Option<Self> {
        let der = pem::parse(pem).ok()?.into_contents();
        let members = |der: &[u8]| {
            yasna::parse_der(der, |reader| reader.collect_sequence_of(|item| item.read_der())).ok()
        };
        // RFC 5280: version, serial number, algorithm and issuer come before the validity.
        let validity = members(members(members(&der)?.first()?)?.get(4)?)?;
        let end = validity.get(1)?;
        let expires = yasna::parse_der(end, |reader| Ok(*reader.read_utctime()?.datetime()))
            .or_else(|_| yasna::parse_der(end, |r| Ok(*r.read_generalized_time()?.datetime())));
        let thumbprint = Sha1::digest(&der).iter().map(|byte| format!("{byte:02X}")).collect();
        Some(Self { thumbprint, expires: expires.ok()? })
    }

    pub fn days_left(&self) -> i64 {
        (self.expires - OffsetDateTime::now_utc()).whole_days()
    }

    pub fn is_due(&self) -> bool {
        self.days_left() < Self::RENEW_WITHIN_DAYS
    }
}

fn params(name: &str, hosts: &[&str]) -> Result<CertificateParams, CertificateError> {
    let mut params = CertificateParams::new(hosts.iter().map(|&h| h.into()).collect::<Vec<_>>())?;
    params.distinguished_name.push(DnType::CommonName, name);
    // A day early, for clocks that run behind.
    params.not_before = OffsetDateTime::now_utc() - Duration::days(1);
    params.not_after = params.not_before + Duration::days(Certificate::VALID_DAYS.into());
    Ok(params)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_certificate_lasts_and_holds_one_key_only() {
        let Certificate { authority, certificate, key } = Certificate::generate().unwrap();
        let particulars = Particulars::read(certificate.as_bytes()).unwrap();
        assert!((798..=799).contains(&particulars.days_left()) && !particulars.is_due());
        assert_eq!([authority, certificate, key].concat().matches("BEGIN PRIVATE KEY").count(), 1);
    }

    #[test]
    fn one_that_ends_soon_is_due_and_one_that_ends_after_2049_is_read() {
        for (days, is_due) in [(30, true), (20_000, false)] {
            let mut params = params("localhost", &[]).unwrap();
            params.not_after = OffsetDateTime::now_utc() + Duration::hours(24 * days + 1);
            let pem = params.self_signed(&KeyPair::generate().unwrap()).unwrap().pem();
            let particulars = Particulars::read(pem.as_bytes()).unwrap();
            assert_eq!((particulars.days_left(), particulars.is_due()), (days, is_due));
        }
        assert!(Particulars::read(b"no certificate").is_none());
    }
}
