package io.tailrace.controller.identity;

import com.google.protobuf.ByteString;
import io.grpc.Context;
import io.tailrace.cluster.identity.Authority;
import io.tailrace.cluster.identity.Member;
import io.tailrace.proto.identity.Enrolment;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Objects;

/**
 * Who makes the current gRPC call, as its certificate says.
 *
 * @param enrolment what the certificate alone tells of the member
 */
public record Caller(Member member, Enrolment enrolment) {
  static final Context.Key<Caller> KEY = Context.key("caller");

  /** Only on the thread that gRPC calls a service on. */
  public static Caller current() {
    return Objects.requireNonNull(KEY.get());
  }

  static Caller of(X509Certificate certificate) throws CertificateException {
    Member member = Member.of(certificate);
    return new Caller(
        member,
        Registry.enrolmentOf(member, ByteString.copyFrom(certificate.getPublicKey().getEncoded()))
            .setGrant(Authority.grantIn(certificate))
            .setExpiresMillis(certificate.getNotAfter().toInstant().toEpochMilli())
            .build());
  }

  public String name() {
    return member.name();
  }
}
