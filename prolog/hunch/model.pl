:- module(hunch_model,
          [ save_model/1,               % +File
            load_model/1,               % +File
            save_weights/2,             % +Network, +File
            model_parts/1,              % -Model
            model_loaded/1,             % +Weights
            model_changed/0,
            in_program/2,               % +Program, +Module
            program_module/2            % ?Program, ?Module
          ]).

/** <module> Model files
*/

:- use_module(core).
:- use_module(choice, []).
:- use_module(declarations, [program_network/2]).
:- use_module(question, [declarations_changed/0]).
:- autoload(neural, [read_model/3, write_model/2, write_weights/3]).
:- autoload('markov/weights', [learnable_rules/1, replace_weights/1]).

%!  program_module(?Program, ?Module) is nondet.
%
%   The modules of a C++ host's runtimes. A program without any is the default one, and has all the others.

:- dynamic program_module/2.

%!  save_model(+File) is det.
%
%   Writes all that was learned, with the optimiser's state, to one safetensors file. The file is replaced atomically.

save_model(File) :-
    absolute_file_name(File, Path),
    model_parts(Model),
    ( nb_current(hunch_follower, true) -> true ; write_model(Path, Model) ).

%!  load_model(+File) is det.
%
%   Reads what save_model/1 wrote. A file that does not match the program is refused, and nothing changes.

load_model(File) :-
    absolute_file_name(File, Path),
    model_parts(Model),
    read_model(Path, Model, Weights),
    model_loaded(Weights).

%!  model_loaded(+Weights:list) is det.
%
%   C++ has replaced the networks and the probabilities, and these are the weights of the rules.

model_loaded(Weights) :-
    replace_weights(Weights),
    declarations_changed,
    model_changed.

%!  save_weights(+Network:atom, +File) is det.
%
%   Writes the `state_dict` of one network as a safetensors file, for PyTorch or the option weights/1 of network/3.

save_weights(Network, File) :-
    absolute_file_name(File, Path),
    current_program(Program),
    ( nb_current(hunch_follower, true) -> true ; write_weights(Program, Network, Path) ).

%!  model_parts(-Model) is det.
%
%   All that the program declares and can learn, as model.cpp reads it.

model_parts(model(Program, Networks, Clauses, Rules)) :-
    current_program(Program),
    findall(Name-Labels, ( program_network(Name, _), findall(Pair, labels(Program, Name, Pair), Labels) ), Networks),
    findall(Text-Heads, learnable_clause(Program, Text, Heads), Clauses),
    learnable_rules(Rules).

labels(Program, Network, Predicate-Text) :-
    declared(Program, labels(head(Network, _, _, _), Table, _, Head)),
    nonvar(Head),
    functor(Head, Name, Arity),
    format(atom(Predicate), '~w/~w', [Name, Arity]),
    Table =.. [_|Labels],
    format(atom(Text), '~k', [Labels]).
labels(Program, Network, concepts-Text) :-
    findall(Name, ( concept(Program, Network, Atom), functor(Atom, Name, _) ), Names),
    Names \== [],
    format(atom(Text), '~k', [Names]).

concept(Program, Network, Atom) :-
    declared(Program, Spec),
    (   Spec = neural_fact(head(Network, _, concept(_, _), _), Atom)
    ;   Spec = labels(head(Network, _, _, _), Table, _, Head),
        var(Head),
        arg(_, Table, Atom)
    ).

learnable_clause(Program, Text, Heads) :-
    declared(Program, alternatives(learnable(Text), Alternatives, _)),
    length(Alternatives, Heads).

declared(Program, Spec) :-
    hunch_choice:declared(Id, _, Spec, _),
    hunch_choice:declared_in(Id, Module),
    in_program(Program, Module).

%!  in_program(+Program, +Module) is semidet.

in_program(Program, Module) :-
    (   program_module(Program, _)
    ->  once(program_module(Program, Module))
    ;   \+ program_module(_, Module)
    ).

%!  model_changed is det.
%
%   The user's own tables may hold what plain calls predicted before, and so may a solved Markov network.

model_changed :-
    flag(hunch_model_version, Version, Version + 1),
    abolish_all_tables.
