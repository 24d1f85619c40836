//! The Landlock layer: which paths a process may open.

use landlock::{
    ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    RulesetStatus, Scope, path_beneath_rules,
};

use crate::{Ability, Error, Policy, during};

/// The newest set of rights that the policies are tested under. An older kernel enforces its part.
const RIGHTS: ABI = ABI::V6;

/// Returns whether the kernel enforces the rules.
pub(crate) fn restrict(policy: &Policy) -> Result<bool, Error> {
    apply(policy).map_err(during("apply Landlock"))
}

fn apply(policy: &Policy) -> Result<bool, RulesetError> {
    let read = AccessFs::ReadFile | AccessFs::ReadDir;
    // No right to execute, or to make links, sockets or devices.
    let write = read
        | AccessFs::WriteFile
        | AccessFs::Truncate
        | AccessFs::MakeReg
        | AccessFs::MakeDir
        | AccessFs::RemoveFile
        | AccessFs::RemoveDir
        | AccessFs::Refer;
    let operate =
        AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate | AccessFs::IoctlDev;

    let mut ruleset = Ruleset::default()
        .handle_access(AccessFs::from_all(RIGHTS))?
        .handle_access(AccessNet::BindTcp)?
        .scope(Scope::from_all(RIGHTS))?;
    if !policy.abilities.contains(&Ability::Connect) {
        ruleset = ruleset.handle_access(AccessNet::ConnectTcp)?;
    }
    let status = ruleset
        .create()?
        .add_rules(path_beneath_rules(&policy.read, read))?
        .add_rules(path_beneath_rules(&policy.write, write))?
        .add_rules(path_beneath_rules(&policy.devices, operate))?
        .add_rules(path_beneath_rules(&policy.execute, read | AccessFs::Execute))?
        .restrict_self()?;
    Ok(status.ruleset != RulesetStatus::NotEnforced)
}
