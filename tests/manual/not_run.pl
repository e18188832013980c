:- module(not_run, [not_run/3]).

%!  not_run(?Page:atom, ?Start:string, ?Reason:string) is nondet.
%
%   The manual's test leaves out the shell lines, and the other blocks, that begin with Start.

not_run(readme, "./run demo", "the test `command` runs the demo").
not_run(readme, "./run test", "it is this suite").
not_run(embedding, "find_package(hunch", "the test `installed` builds an application with these lines").
not_run(gabl, "`- word(['K'", "needs a model trained on DHSD; the test `readings` checks such trees").
not_run(installing, "./run install", "the test `installed` does this in a temporary prefix").
not_run(installing, "~/opt/hunch/bin/hunch", "needs an installation in the home folder").
not_run(installing, "?- pack_attach", "needs an installation").
not_run(installing, "cmake ", "compiles hunch or an application from scratch").
not_run(installing, "rattler-build", "needs conda and the network; see tests/packages.sh").
not_run(installing, "micromamba", "needs conda and the network; see tests/packages.sh").
not_run(installing, "?- pack_install", "compiles hunch from scratch; see tests/packages.sh").
not_run(models, "python examples/resnet", "needs Python, and downloads a model").
not_run(models, "hunch query shop/resnet.pl", "needs the downloaded model").
not_run(models, "safetensors.torch", "needs Python").
not_run(scale, "mpirun", "MPI is optional; the tests `ranks` and `kills_of_a_rank` run it where it is built").
not_run(scale, "HUNCH_CUDA=1", "needs a GPU").
not_run(testing, "cmake ", "compiles hunch again, with sanitizers").
not_run(testing, "ASAN_OPTIONS", "runs this whole suite under sanitizers").
not_run(testing, "tests/fuzz/run.sh", "fuzzes for ten minutes").
not_run(tutorial, "./run build", "the suite runs after it").
not_run(tutorial, "./run sh", "opens an interactive shell").
not_run(tutorial, "torch.jit.script", "needs Python; examples/tutorial/reader.pt is its result").
