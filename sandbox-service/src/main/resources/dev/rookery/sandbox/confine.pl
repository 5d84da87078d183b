# Arguments: the number of the system call prctl, the paths to leave writable, "--", and a command.
# Becomes the command, with every other write denied by Landlock. See landlock(7) for the numbers.
my $prctl = 0 + shift;
my $version = syscall(444, 0, 0, 1);
# Writing and, from version 3, truncating; then removing, making and moving entries.
my $of_files = $version < 3 ? 0x2 : 0x4002;
my $of_folders = $of_files | 0x3ff0;

my $handled = pack 'Q', $of_folders;
my $rules = syscall(444, $handled, length $handled, 0);
die "landlock_create_ruleset: $!\n" if $rules < 0;
while ((my $path = shift) ne '--') {
    sysopen my $place, $path, 0 or die "$path: $!\n";
    my $rule = pack 'Ql', -d $place ? $of_folders : $of_files, fileno $place;
    syscall(445, $rules, 1, $rule, 0) == 0 or die "landlock_add_rule $path: $!\n";
}
syscall($prctl, 38, 1, 0, 0, 0) == 0 or die "PR_SET_NO_NEW_PRIVS: $!\n";
syscall(446, $rules, 0) == 0 or die "landlock_restrict_self: $!\n";
exec { $ARGV[0] } @ARGV or die "$ARGV[0]: $!\n";
