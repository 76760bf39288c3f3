package io.tailrace.cluster.identity;

import com.google.protobuf.InvalidProtocolBufferException;
import io.tailrace.proto.identity.Grant;
import java.io.IOException;
import java.math.BigInteger;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.ExtensionsGenerator;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x509.TBSCertificate;
import org.bouncycastle.asn1.x509.Time;
import org.bouncycastle.asn1.x509.V3TBSCertificateGenerator;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.jspecify.annotations.Nullable;

/** A cluster's certificate authority. It needs Bouncy Castle, which only controllers have. */
public record Authority(PrivateKey key, X509Certificate certificate) {
  /** A certificate is valid from this long before it is made, for hosts whose clocks are behind. */
  private static final Duration CLOCK_SKEW = Duration.ofDays(1);

  private static final Duration OWN_LIFETIME = Duration.ofDays(30 * 365);

  /** Under the arc for UUIDs, which needs no registration. */
  private static final String GRANT = "2.25.203816470912437752091846350271948365117";

  public static Authority create() {
    KeyPair keys = Keys.generate();
    X500Principal name = new X500Principal("CN=Tailrace CA " + Keys.randomHex(8));
    Instant now = Instant.now();
    V3TBSCertificateGenerator draft = draft(name, keys.getPublic(), now, now.plus(OWN_LIFETIME));
    return new Authority(keys.getPrivate(), sign(draft, name, keys.getPrivate(), null));
  }

  /** A new member, with a key of its own. */
  public Credentials enrol(Role role, String name) {
    KeyPair keys = Keys.generate();
    Member member = Member.create(role, name);
    X509Certificate issued = issue(member, keys.getPublic(), Instant.now());
    try {
      return new Credentials(keys.getPrivate(), issued, certificate);
    } catch (CertificateException e) {
      throw new IllegalArgumentException("'" + name + "' is no name for a certificate", e);
    }
  }

  public X509Certificate issue(Member member, PublicKey memberKey, Instant now) {
    Grant nothing = Grant.newBuilder().setEnrolledMillis(now.toEpochMilli()).build();
    return issue(member, memberKey, now, nothing);
  }

  /** A certificate that lasts for {@link Credentials#LIFETIME} from the given time. */
  public X509Certificate issue(Member member, PublicKey memberKey, Instant now, Grant grant) {
    V3TBSCertificateGenerator draft =
        draft(member.subject(), memberKey, now, now.plus(Credentials.LIFETIME));
    return sign(draft, certificate.getSubjectX500Principal(), key, grant);
  }

  public static Grant grantIn(X509Certificate issued) throws CertificateException {
    try {
      byte[] value = ASN1OctetString.getInstance(issued.getExtensionValue(GRANT)).getOctets();
      return Grant.parseFrom(ASN1OctetString.getInstance(value).getOctets());
    } catch (InvalidProtocolBufferException e) {
      throw new CertificateException("the certificate's grant is damaged", e);
    }
  }

  @Override
  public String toString() {
    return certificate.getSubjectX500Principal().getName();
  }

  private static V3TBSCertificateGenerator draft(
      X500Principal subject, PublicKey key, Instant from, Instant until) {
    V3TBSCertificateGenerator draft = new V3TBSCertificateGenerator();
    draft.setSerialNumber(new ASN1Integer(new BigInteger(1, Keys.random(16))));
    draft.setSubject(X500Name.getInstance(subject.getEncoded()));
    draft.setSubjectPublicKeyInfo(SubjectPublicKeyInfo.getInstance(key.getEncoded()));
    draft.setStartDate(new Time(Date.from(from.minus(CLOCK_SKEW))));
    draft.setEndDate(new Time(Date.from(until)));
    return draft;
  }

  /** Without a grant, the certificate is the authority's own. */
  private static X509Certificate sign(
      V3TBSCertificateGenerator draft,
      X500Principal issuer,
      PrivateKey key,
      @Nullable Grant grant) {
    boolean isAuthority = grant == null;
    AlgorithmIdentifier algorithm = new AlgorithmIdentifier(X9ObjectIdentifiers.ecdsa_with_SHA256);
    try {
      ExtensionsGenerator extensions = new ExtensionsGenerator();
      extensions.addExtension(Extension.basicConstraints, true, new BasicConstraints(isAuthority));
      extensions.addExtension(
          Extension.keyUsage,
          true,
          new KeyUsage(isAuthority ? KeyUsage.keyCertSign : KeyUsage.digitalSignature));
      if (grant != null) {
        extensions.addExtension(
            new ASN1ObjectIdentifier(GRANT), false, new DEROctetString(grant.toByteArray()));
      }
      draft.setExtensions(extensions.generate());
      draft.setIssuer(X500Name.getInstance(issuer.getEncoded()));
      draft.setSignature(algorithm);
      TBSCertificate body = draft.generateTBSCertificate();
      DERBitString signature = new DERBitString(Keys.sign(key, body.getEncoded(ASN1Encoding.DER)));
      ASN1Encodable[] parts = {body, algorithm, signature};
      return Keys.certificate(new DERSequence(parts).getEncoded(ASN1Encoding.DER));
    } catch (IOException | CertificateException e) {
      throw new IllegalStateException("cannot encode a certificate", e);
    }
  }
}
