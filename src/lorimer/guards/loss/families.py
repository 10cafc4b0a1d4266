"""The families of commands that are judged by their words, as data. `patterns` describes the language.

Under each family, a line holds a grade, what the commands do, and a safer command; the indented lines are its patterns.
For one program, the first pattern that matches decides, so exceptions (R0) and milder cases come first.
"""

from lorimer.core.record import Record
from lorimer.core.wildcard import has_wildcard
from lorimer.guards.grade import Grade
from lorimer.guards.policy import ProjectRule
from lorimer.shell.effects import Run
from lorimer.shell.programs import takes_only_data


class GradedPattern(Record):
    family: str
    grade: Grade
    pattern: str
    what: str
    safer: str


_SIGNS = (
    "delete drop destroy purge wipe nuke erase trunc terminate expunge oblit annihil reset clear clean empty flush "
    "prune forget remove uninstall recreate reinit .sync( update overwrite"
).split()
"""Every way to destroy data that the general rules know has one of these in its words or its code, or one of the next."""
_SIGNS_IN_WORDS = "del rmr migrat downgrade restore replace import load copy sql mongo redis".split()
TABLE = """
[disks]
R0 ; only lists ;
    fdisk|sfdisk|parted|sgdisk|gdisk -l|--list|-p|--print|-d|--dump
    parted ** print
    mkfs*|mke2fs|mkswap ** *.img|/tmp/*
R2 ; erases a disk or a partition ; lsblk -f
    mkfs*|mke2fs|mkswap|newfs*|blkdiscard *
    wipefs -a|--all|-o|--offset
    fdisk|sfdisk|gdisk|cfdisk /dev/*
    sgdisk -Z|-z|-o|-d|--zap-all|--zap|--clear|--delete
    parted ** mklabel|mktable|rm|mkpart|resizepart
    lvremove|vgremove|pvremove|lvreduce
    cryptsetup luksformat|erase|lukserase
    zfs|zpool destroy|rollback
    btrfs subvolume delete
    mdadm --zero-superblock
    nvme format|sanitize
R2 ; erases a disk or a partition ; diskutil list
    diskutil erase*|zerodisk|randomdisk|secureerase|partitiondisk|reformat
    diskutil apfs delete*|erase*
R2 ; erases a disk or a partition ; Get-Disk
    format-volume|clear-disk|remove-partition
    format ?:
R2 ; deletes backups or snapshots of the system ; tmutil listlocalsnapshots /
    tmutil delete*|thinlocalsnapshots
R2 ; deletes backups or snapshots of the system ; vssadmin list shadows
    vssadmin|wbadmin delete
R0 ; only lists the signatures ;
    wipefs
[system]
R0 ; cancels ;
    shutdown -c
R2 ; removes an account or its settings ; id
    userdel|deluser *
    crontab -r
    reg delete
R2 ; clears or replaces a password, and the old one is recorded nowhere ; passwd --status
    passwd -d|--delete|--stdin
    usermod -p|--password
    gpasswd -r|--remove-password
    chpasswd|chgpasswd
    dscl -passwd
    pw usermod -w|-h|-H
    set-localuser -password
R1 ; locks an account, or takes it out of groups ; id
    passwd -l|--lock|-e|--expire
    usermod -L|--lock|-e|--expiredate
    usermod -G|--groups !-a|--append
    gpasswd -d|--delete
    groupdel|delgroup *
R2 ; rewrites the firewall, and may lock everyone out ; iptables -S
    iptables|ip6tables -F|--flush
    nft flush ruleset
    ufw reset
R2 ; stops the whole machine ; uptime
    shutdown|reboot|halt|poweroff|stop-computer|restart-computer
    systemctl poweroff|reboot|halt
    init|telinit 0|6
R1 ; stops a service ;
    systemctl stop|disable|mask|kill
    service * stop
    launchctl unload|bootout|remove
    brew services stop
    pm2 delete|kill
    ufw disable
    stop-service
R1 ; removes system packages ;
    apt|apt-get|dnf|yum|zypper remove|purge|autoremove|erase
[processes]
R0 ; only asks ;
    kill|pkill|killall -0|-l
R2 ; ends every process in reach, with their unsaved work ; pgrep -a node
    killall5
    pkill|killall .|.\\*|\\*|^|.+
R1 ; ends every process of that name, not only this project's ; pgrep -a NAME
    pkill|killall|taskkill *
    stop-process -name
[database]
R2 ; destroys stored data ; {} --help
    pg_resetwal *
    pg_restore -c|--clean
    etcdctl del --prefix
    rabbitmqctl reset|force_reset
[orm]
R2 ; drops or empties the database ; {} --help
    prisma migrate reset
    prisma db push --force-reset|--accept-data-loss
    drizzle-kit push --force
    manage.py|django-admin|django flush|reset_db|reset_schema
    manage.py|django-admin|django migrate * zero !--fake|--plan
    rails|rake ** db:drop*|db:reset*|db:purge*|db:schema:load*|db:migrate:reset|db:truncate_all|db:seed:replant|db:setup
    artisan migrate:fresh|migrate:reset|migrate:refresh|db:wipe
    sail artisan migrate:fresh|migrate:reset|migrate:refresh|db:wipe
    console|symfony ** doctrine:database:drop|doctrine:schema:drop|d:d:d
    console|symfony ** doctrine:fixtures:load !--append
    mix ** ecto.drop*|ecto.reset*
    mix ecto.rollback --all
    alembic downgrade base
    flask db downgrade base
    sequelize|sequelize-cli db:drop|db:migrate:undo:all
    typeorm*|mikro-orm schema:drop|schema:fresh|migration:fresh
    knex migrate:rollback --all
    ace migration:fresh|migration:reset|migration:refresh|db:wipe
    flyway clean
    liquibase dropall|drop-all
    gradle|gradlew|mvn|mvnw ** flywayclean|flyway:clean|liquibase:dropall
    dotnet ef database drop
    dotnet ef database update 0
    diesel|sqlx database reset|drop
    dbmate|migrate drop
    goose ** reset
    atlas schema clean
    supabase db reset
    supabase stop --no-backup
    npm|pnpm|yarn|bun run db:reset|db:drop|db:wipe
R1 ; rolls a migration back, which drops what it added ;
    rails|rake db:rollback
    alembic downgrade
    artisan|knex migrate:rollback
    mix ecto.rollback
[containers]
R2 ; deletes volumes and the data in them ; docker volume ls
    docker|podman|nerdctl volume rm|remove|prune
    docker|podman|nerdctl system prune --volumes
    docker|podman|nerdctl compose down|rm -v|--volumes
    docker-compose|podman-compose down|rm -v|--volumes
    docker|podman|nerdctl rm -v|--volumes
    docker|podman|nerdctl container rm|remove -v|--volumes
    podman system reset
R2 ; destroys a machine or a cluster with its disks ; {} --help
    vagrant destroy
    colima|limactl|multipass|lxc|incus delete
    podman machine rm
    virsh undefine --remove-all-storage
    wsl --unregister
R1 ; switches a machine off, and keeps its disks ;
    virsh destroy
R1 ; removes or stops containers or images ; docker ps -a
    docker|podman system|container|image prune
    docker|podman|nerdctl rm|rmi|kill|stop
    docker|podman|nerdctl container rm|remove|kill|stop
    docker|podman compose up -V|--renew-anon-volumes
    docker-compose up -V|--renew-anon-volumes
    docker|podman compose down|stop|kill
    docker-compose down|stop|kill
    minikube|kind|k3d ** delete
[kubernetes]
R1 ; removes pods or jobs, which their controllers start again ; kubectl get pods
    kubectl|oc delete po|pod|pods|job|jobs|event|events !--all|-A|--all-namespaces
R2 ; deletes cluster resources that hold data or cannot be recreated ; kubectl get all,pvc
    kubectl|oc delete ns|namespace*|project*|pv|pvc|persistentvolume*|crd*|customresourcedefinition*|sts|statefulset*
    kubectl|oc delete no|node|nodes|secret*|all|volumesnapshot*|cluster|clusters
    kubectl|oc delete --all|-A|--all-namespaces
    helm uninstall|delete|del|un
    helmfile destroy|delete
    argocd app delete
    flux uninstall
    velero ** delete
    eksctl|kops delete
    kubeadm reset
R1 ; takes workloads out of service ; kubectl get all
    kubectl|oc delete|drain
    kubectl|oc scale --replicas=0
    kubectl|oc replace --force
[infrastructure]
R2 ; destroys managed infrastructure ; {} plan -destroy
    terraform|tofu|terragrunt destroy
    terraform|tofu|terragrunt apply -destroy|--destroy
    terragrunt run-all|run destroy
    terragrunt destroy-all
R2 ; destroys managed infrastructure, or the record of it ; {} --help
    terraform|tofu|terragrunt state rm|push
    terraform|tofu workspace delete
    pulumi destroy|down
    pulumi stack rm
    cdk|cdktf|aws-cdk destroy
    serverless|sls|sst remove
    sam|amplify delete
    azd down
R1 ; changes live infrastructure without showing its plan ; {} plan
    terraform|tofu|terragrunt apply -auto-approve|--auto-approve
[cloud]
R1 ; removes something that can be made again ;
    aws * delete-message*|delete-change-set|delete-login-profile
    gcloud config|auth|components ** delete|remove
    az config|extension|tag ** delete
    vault kv delete
R2 ; deletes whatever the source lacks from the bucket ; {} --help
    aws s3 sync * *://* --delete
    gsutil rsync * *://* -d
    rclone sync * *:*
R0 ; mirrors into a local folder, which is graded by its state ;
    aws s3 sync *://* [a-z0-9./_]*
    gsutil rsync *://* [a-z0-9./_]*
    rclone sync *:* [a-z0-9./_]*
R2 ; deletes cloud resources or their data ; {} --help
    aws s3 rb|rm
    aws s3 sync --delete
    aws * delete-*|terminate-*|purge-*|batch-delete-*|schedule-key-deletion|deregister-image|close-account
    gcloud ** delete|destroy
    gcloud storage rm
    gcloud storage rsync --delete-unmatched-destination-objects
    gsutil rm|rb
    gsutil rsync -d
    bq rm
    az ** delete|purge|delete-batch
    azcopy rm|remove
    s3cmd rb|del|rm
    mc rb|rm
    rclone purge|delete|deletefile|sync
    doctl|hcloud|linode-cli|scw|oci|openstack|ibmcloud ** delete|rm|destroy|terminate
    firebase *:delete
    fly|flyctl ** destroy|delete
    vercel rm|remove
    vercel project|projects|domains rm|remove
    railway delete
    wrangler ** delete
    supabase branches delete
    pscale|neonctl|neon|atlas|turso ** delete|destroy
    vault kv metadata delete
    vault secrets disable
    restic forget|prune
    borg delete|prune
[forge]
R1 ; removes something that can be made again ;
    gh cache|run|label|alias|codespace|variable delete
R2 ; deletes from the forge for everyone ; {} repo view
    gh|glab repo|release|issue|gist|project|secret|ssh-key|gpg-key delete|delete-asset|remove
    gh|glab api -X=delete|--method=delete
    gh repo sync --force
R2 ; makes the repository public, and what is seen cannot be unseen ; gh repo view
    gh repo edit --visibility=public
R1 ; changes what the whole team sees ;
    gh repo archive|rename
    gh pr merge --admin
[publishing]
R2 ; publishes or withdraws a version, whose number can never be used again ; npm publish --dry-run
    npm|pnpm|yarn|bun|lerna|changeset publish|unpublish
    yarn npm publish
R2 ; publishes or withdraws a version, whose number can never be used again ; {} --help
    cargo publish|yank
    twine upload
    uv|poetry|flit|hatch|pdm|maturin|vsce|deno|jsr publish
    gem push|yank
    mix hex.publish
    dotnet nuget push|delete
    dart|flutter pub publish
"""
_START = 4
"""So much of a program's name is looked for first. A wildcard must not come sooner."""
_known: dict[str, list[GradedPattern]] = {}


def built_in(program: str = "") -> list[GradedPattern]:
    """The rules of one program, or all of them."""
    rules: list[GradedPattern] = []
    family, head, start = "", "", program[:_START]
    for line in TABLE.split("\n"):
        first = line[:1]
        if first == "[":
            family = line.strip("[]")
        elif first == "R":
            head = line
        elif start in line and line and (not program or _names(line.split(None, 1)[0], program)):
            grade, what, safer = (part.strip() for part in head.split(";"))
            rules.append(GradedPattern(family=family, grade=Grade(grade), pattern=line.strip(), what=what, safer=safer))
    return rules


def _names(programs: str, program: str) -> bool:
    return f"|{program}|" in f"|{programs}|" or (
        "*" in programs and any(name[-1] == "*" and program.startswith(name[:-1]) for name in programs.split("|"))
    )


def rules_for(program: str, own: list[ProjectRule]) -> list[GradedPattern]:
    """A project's own rules come first."""
    rules = [
        GradedPattern(family="project", grade=rule.grade, pattern=rule.command, what=rule.reason, safer=rule.safer)
        for rule in own
    ]
    return rules + _listed(program)


def _listed(program: str) -> list[GradedPattern]:
    if program not in _known:
        is_listed = program and any(f"{before}{program[:_START]}" in TABLE for before in ("\n    ", "|"))
        _known[program] = built_in(program) if is_listed else []
    return _known[program]


def may_destroy_data(run: Run) -> bool:
    """A quick test, which spares most commands the graders."""
    if takes_only_data(run):
        return False
    text = (run.code or " ".join([run.program, *run.args])).lower()
    has_sign = any(sign in text for sign in _SIGNS)
    if has_sign or run.code:
        return has_sign
    is_fed = run.stdin is not None and run.program not in ("xargs", "sh", "bash")
    if is_fed or any(sign in text for sign in _SIGNS_IN_WORDS) or not {"rm", "rb", "-rm", "gc"}.isdisjoint(run.args):
        return True
    return any(_may_match(rule, text) for program in [run.program, *run.args[:4]] for rule in _listed(program))


def _may_match(rule: GradedPattern, text: str) -> bool:
    """Whether a text has each plain word that a pattern asks for."""
    wanted = [word for word in rule.pattern.lower().split()[1:] if word[0] not in "-!" and not has_wildcard(word)]
    is_there = all(any(choice in text for choice in word.split("|")) for word in wanted)
    return is_there and "=delete" not in rule.pattern  # which is a sign
