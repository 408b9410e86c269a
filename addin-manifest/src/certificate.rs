//! A certificate for localhost, since Office loads add-ins over HTTPS only.

use rcgen::{
    BasicConstraints, CertificateParams, DnType, ExtendedKeyUsagePurpose, IsCa, Issuer, KeyPair,
    KeyUsagePurpose,
};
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

fn params(name: &str, hosts: &[&str]) -> Result<CertificateParams, CertificateError> {
    let mut params = CertificateParams::new(hosts.iter().map(|&h| h.into()).collect::<Vec<_>>())?;
    params.distinguished_name.push(DnType::CommonName, name);
    // A day early, for clocks that run behind.
    params.not_before = OffsetDateTime::now_utc() - Duration::days(1);
    params.not_after = params.not_before + Duration::days(Certificate::VALID_DAYS.into());
    Ok(params)
}
