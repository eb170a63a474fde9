
# `cargo ansible` gets these too. Cargo's other commands keep the completions that they had.
if ! complete -p cargo &>/dev/null && declare -F _completion_loader >/dev/null; then
    _completion_loader cargo
fi
if [[ $(complete -p cargo 2>/dev/null) =~ -F\ ([^ ]+) && ${BASH_REMATCH[1]} != _cargo_with_ansible ]]; then
    _cargo_without_ansible=${BASH_REMATCH[1]}
fi
_cargo_with_ansible() {
    if [[ ${COMP_WORDS[1]} == ansible && $COMP_CWORD -gt 1 ]]; then
        local words=(cargo-ansible "${COMP_WORDS[@]:2}") position=$((COMP_CWORD - 1))
        local COMP_WORDS=("${words[@]}") COMP_CWORD=$position
        _cargo_ansible cargo-ansible "$2" "$3"
    else
        "${_cargo_without_ansible:-:}" "$@"
    fi
}
complete -F _cargo_with_ansible -o bashdefault -o default cargo
