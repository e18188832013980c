:- module(hunch_networks,
          [ checked_network/4,          % +Architecture, +Options, -Network, -Key
            add_network/3,              % +Program, +Name, +Network
            device_name/2               % +Device, -Name
          ]).

/** <module> The sources and options of network/3
*/

:- autoload(architecture, [architecture_layers/3]).
:- autoload(data_files, [data_path/2]).
:- autoload(neural, [check_device/1, declare_network/5, put_on_backbone/3]).
:- autoload(library(apply), [maplist/2, maplist/3]).
:- autoload(library(error), [domain_error/2, must_be/2]).
:- autoload(library(lists), [member/2]).
:- autoload(library(option), [option/2, option/3]).

%!  checked_network(+Architecture, +Options:list, -Network, -Key:atom) is det.
%
%   Key changes with the declaration, and with the files that it names.

checked_network(Architecture, Options, Network, Key) :-
    must_be(ground, Architecture),
    must_be(list, Options),
    maplist(check_option, Options),
    (   Architecture = on(Backbone, Own)
    ->  must_be(atom, Backbone),
        Backbones = [Backbone]
    ;   Own-Backbones = Architecture-[]
    ),
    source(Own, Source, Usual),
    option(outputs(Outputs), Options, Usual),
    (   Outputs \== Usual, Source \= file(_)
    ->  domain_error(network_option, outputs(Outputs))
    ;   true
    ),
    option(frozen(Frozen), Options, open),
    option(memory(Megabytes), Options, 1024),
    option(device(Device), Options, cpu),
    device_name(Device, DeviceName),
    findall(Path, ( option(weights(File), Options), data_path(File, Path) ), Weights),
    Network = network(Source, Backbones, settings(Outputs, Frozen, Weights, Megabytes, DeviceName)),
    findall(Time, ( ( Source = file(Path) ; member(Path, Weights) ), exists_file(Path), time_file(Path, Time) ), Times),
    format(atom(Key), '~k', [Network-Times]).

source(file(File), file(Path), logits) :-
    !,
    data_path(File, Path).
source(scores(Kind), scores(Kind), Kind) :-
    !,
    must_be(oneof([probabilities, logits]), Kind).
source(Architecture, layers(Text, Layers), logits) :-
    architecture_layers(Architecture, Text, Layers).

check_option(Option) :-
    (   nonvar(Option),
        option_type(Option, Value, Type)
    ->  must_be(Type, Value)
    ;   domain_error(network_option, Option)
    ).

option_type(frozen(Value), Value, boolean).
option_type(outputs(Value), Value, oneof([probabilities, logits])).
option_type(weights(Value), Value, ground).
option_type(device(Value), Value, ground).
option_type(memory(Value), Value, between(0, 1_000_000)).

%!  device_name(+Device, -Name:atom) is det.
%
%   Device is `cpu`, `cuda` or `cuda:Index`. Raises an error unless it is available.

device_name(Device, Name) :-
    format(atom(Name), '~w', [Device]),
    (   Name == cpu
    ->  true
    ;   ( Name == cuda ; between(0, 127, Index), atom_concat('cuda:', Index, Name) )
    ->  check_device(Name)
    ;   domain_error('cpu, cuda or cuda:Index', Device)
    ).

%!  add_network(+Program, +Name:atom, +Network) is det.

add_network(Program, Name, network(Source, Backbones, Settings)) :-
    maplist(quoted, Backbones, Texts),
    declare_network(Program, Name, Source, Texts, Settings),
    maplist(put_on_backbone(Program, Name), Backbones).

quoted(Atom, Text) :-
    format(atom(Text), '~q', [Atom]).
