//! The CUDA backend in the real sandbox, with the simulator in the place of NVIDIA's driver.

use std::fs;
use std::time::Duration;

use ngari_harness::{Home, eventually, installed, within};

use crate::model::{failure_of_the_model, tiny_model};
use crate::sandbox::assert_every_thread_is_confined;
use crate::{MAIN_JOB, SERVICES, assert_says};

#[test]
fn inference_runs_on_the_gpu_while_confined_and_a_fault_restarts_it_alone() {
    let home = Home::default().running_with(&["--device", "cuda"]);
    home.write("driver/libcuda.so", fs::read(installed("gpu").join("libcuda.so")).unwrap());
    let driver = home.path("driver");
    let node = home.with("LD_LIBRARY_PATH", driver).launch(tiny_model().to_str().unwrap());
    // The simulator reads the planner's prompt slowly.
    let ready = || Some(node.run(&["status"])).filter(|status| status["ready"] == true);
    assert_eq!(within(Duration::from_secs(900), "the node is ready", ready)["device"], "cuda");
    assert_eq!(node.service("inference")["note"], "cuda (Simulated GPU)");
    assert_every_thread_is_confined(node.pid_of("inference"));
    let before = SERVICES.map(|name| node.pid_of(name));

    let fault = node.write("driver/fault", "");
    node.run(&["ask", MAIN_JOB]).fails("CUDA_ERROR_ILLEGAL_ADDRESS");
    fs::remove_file(fault).unwrap();
    eventually("it has been started anew", || {
        (node.service("inference")["restarts"] == 1).then_some(())
    });
    node.wait_until_ready();
    let restarted =
        SERVICES.into_iter().zip(before).filter(|(name, pid)| node.pid_of(name) != *pid);
    assert_eq!(restarted.map(|(name, _)| name).collect::<Vec<_>>(), ["inference"]);
}

#[test]
fn without_a_gpu_cuda_fails_with_the_cause_and_auto_says_what_it_chose() {
    let launch = |device| {
        let home = Home::default().with("CUDA_VISIBLE_DEVICES", "-1");
        home.running_with(&["--device", device]).launch(tiny_model().to_str().unwrap())
    };
    let node = launch("cuda");
    assert_says(&failure_of_the_model(&node), "no GPU can be used: ");
    node.set("owner.email", ngari_harness::OWNER);
    assert_eq!(node.approve(&node.propose("Hello")).ok()["state"], "done");

    let node = launch("auto");
    assert_eq!(node.wait_until_ready()["device"], "cpu");
    assert_says(node.service("inference")["note"].as_str().unwrap(), "), since ");
}
