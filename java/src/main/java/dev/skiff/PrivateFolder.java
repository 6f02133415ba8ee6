package dev.skiff;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryFlag;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.List;
import java.util.Set;

/** A folder to load code from, so one that another user made or can enter is refused. */
final class PrivateFolder {
  private static final boolean IS_UNIX =
      FileSystems.getDefault().supportedFileAttributeViews().contains("unix");
  private static final Set<PosixFilePermission> PRIVATE =
      PosixFilePermissions.fromString("rwx------");

  /** Returns CACHE/skiff-USER, which it makes if need be. */
  static Path in(Path cache) throws IOException {
    if (!Files.isDirectory(cache)) {
      Files.createDirectories(cache);
    }
    Object user = ownerOfNewFilesIn(cache);
    Path folder = cache.resolve("skiff-" + (IS_UNIX ? user : hashOf((UserPrincipal) user)));
    try {
      return Files.createDirectory(
          folder,
          IS_UNIX ? PosixFilePermissions.asFileAttribute(PRIVATE) : onlyFor((UserPrincipal) user));
    } catch (FileAlreadyExistsException exists) {
      if (Files.isDirectory(folder, NOFOLLOW_LINKS)
          && ownerOf(folder).equals(user)
          && (!IS_UNIX || Files.getPosixFilePermissions(folder).equals(PRIVATE))) {
        return folder;
      }
      throw new IOException(folder + " is not a folder private to this user", exists);
    }
  }

  /** Java has no call for the user's number, and a container's user may have no name. */
  private static Object ownerOfNewFilesIn(Path folder) throws IOException {
    Path probe = Files.createTempFile(folder, "skiff", ".probe");
    try {
      return ownerOf(probe);
    } finally {
      Files.delete(probe);
    }
  }

  private static Object ownerOf(Path path) throws IOException {
    return Files.getAttribute(path, IS_UNIX ? "unix:uid" : "owner:owner", NOFOLLOW_LINKS);
  }

  /** Older JVMs cannot load a library whose path is outside the code page, as a name may be. */
  private static String hashOf(UserPrincipal user) {
    return Integer.toHexString(user.getName().hashCode());
  }

  private static FileAttribute<List<AclEntry>> onlyFor(UserPrincipal user) {
    AclEntry all =
        AclEntry.newBuilder()
            .setType(AclEntryType.ALLOW)
            .setPrincipal(user)
            .setPermissions(AclEntryPermission.values())
            .setFlags(AclEntryFlag.DIRECTORY_INHERIT, AclEntryFlag.FILE_INHERIT)
            .build();
    return new FileAttribute<List<AclEntry>>() {
      @Override
      public String name() {
        return "acl:acl";
      }

      @Override
      public List<AclEntry> value() {
        return Lists.of(all);
      }
    };
  }

  private PrivateFolder() {}
}
