package io.tailrace.agent.sink.hdfs.store;

import io.tailrace.topology.component.HdfsSinkType;
import io.tailrace.topology.setting.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.UserGroupInformation.AuthenticationMethod;

/** Who one sink is to Hadoop. It is not the process's login, so sinks can differ. */
final class Login {
  /** A login failed. The message is for the operator. */
  static final class FailedException extends IOException {
    FailedException(String principal, String cause) {
      super("the Kerberos login of " + principal + " failed: " + cause);
    }
  }

  private final UserGroupInformation real;
  private final UserGroupInformation acting;

  private Login(UserGroupInformation real, UserGroupInformation acting) {
    this.real = real;
    this.acting = acting;
  }

  static Login of(Settings settings, Configuration site) throws IOException {
    Optional<String> principal = settings.find(HdfsSinkType.KERBEROS_PRINCIPAL);
    UserGroupInformation real =
        principal.isPresent()
            ? fromKeytab(principal.get(), settings.get(HdfsSinkType.KERBEROS_KEYTAB), site)
            : UserGroupInformation.getLoginUser();
    return new Login(
        real,
        settings
            .find(HdfsSinkType.PROXY_USER)
            .map(user -> UserGroupInformation.createProxyUser(user, real))
            .orElse(real));
  }

  /** Logs in again if the ticket is near its end. Hadoop does so only for the process's login. */
  void renew() throws FailedException {
    try {
      real.checkTGTAndReloginFromKeytab();
    } catch (IOException e) {
      throw new FailedException(real.getUserName(), Calls.cause(e));
    }
  }

  <T> T call(PrivilegedExceptionAction<T> action) throws IOException, InterruptedException {
    renew();
    return acting.doAs(action);
  }

  private static UserGroupInformation fromKeytab(String pattern, String keytab, Configuration site)
      throws IOException {
    String principal = SecurityUtil.getServerPrincipal(pattern, "");
    if (SecurityUtil.getAuthenticationMethod(site) != AuthenticationMethod.KERBEROS) {
      throw new FailedException(
          principal, "no core-site.xml in $HADOOP_CONF_DIR sets hadoop.security.authentication");
    }
    if (!Files.isRegularFile(Path.of(keytab)) || !Files.isReadable(Path.of(keytab))) {
      throw new FailedException(principal, "cannot read the keytab " + keytab);
    }
    try {
      UserGroupInformation.setConfiguration(site);
      return UserGroupInformation.loginUserFromKeytabAndReturnUGI(principal, keytab);
    } catch (IOException | IllegalArgumentException e) {
      String cause = Calls.cause(e);
      throw new FailedException(
          principal,
          cause.startsWith("Unable to obtain password") ? keytab + " has no key for it" : cause);
    }
  }
}
