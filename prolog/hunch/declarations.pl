:- module(hunch_declarations,
          [ dataset/2,                  % +Name, :Source
            dataset/3,                  % +Name, :Source, +Options
            dataset_size/2,             % +Name, -Rows
            network/2,                  % +Name, :Architecture
            value/2,                    % +Row, -Value
            program_network/2,          % ?Name, ?Architecture
            given_by_host/2,            % +Kind, +Name
            adopt_declarations/1,       % +Module
            forget_program/1            % +Program
          ]).

/** <module> Data sets and networks

A declaration belongs to the current program. What a C++ host has supplied takes the place of a declaration of that
name.
*/

:- use_module(core).
:- use_module(question, [declarations_changed/0]).
:- autoload(architecture, [architecture_layers/3]).
:- autoload(neural, [declare_dataset/5, declare_layers/4, put_on_backbone/3, rows_add/3, rows_count/2, rows_new/1]).
:- autoload(library(apply), [maplist/2, maplist/3]).
:- autoload(library(error), [domain_error/2, existence_error/2, must_be/2]).
:- autoload(library(option), [option/3]).

:- meta_predicate
    dataset(+, :),
    dataset(+, :, +),
    network(+, :).

:- dynamic
    present/4,                          % Program, Kind, Name, What: the text of the declaration, or `host`
    declaration/4.                      % Module, Kind, Name, Goal

%!  dataset(+Name:atom, :Source) is det.
%!  dataset(+Name:atom, :Source, +Options:list) is det.
%
%   Makes `Name(0)`, `Name(1)`, ... the rows of Source, which is idx(File), scans(PngFiles, Height, Width) or
%   rows(Row, Goal). A relative file starts from the file being loaded. The option text_line(Height) redraws lines of
%   writing in one size. The options shift(Pixels), rotate(Degrees), scale(Share), slant(Degrees) and warp(Pixels)
%   distort pictures at random during training.

dataset(Name, Source) :-
    dataset(Name, Source, []).

dataset(Name, Module:Given, Options) :-
    must_be(atom, Name),
    must_be(nonvar, Given),
    must_be(list, Options),
    maplist(check_dataset_option, Options),
    (   dataset_source(Given, Module, Source)
    ->  declare(Module, dataset, Name, read_dataset(Name, Source, Options))
    ;   domain_error(dataset_source, Given)
    ).

dataset_source(idx(File), _, idx(Path)) :-
    data_path(File, Path).
dataset_source(scans(Files, Height, Width), _, scans(Paths, Height, Width)) :-
    must_be(list, Files),
    Files \== [],
    maplist(must_be(between(1, 10_000)), [Height, Width]),
    maplist(data_path, Files, Paths).
dataset_source(rows(Row, Goal), Module, rows(Row, Module:Goal)) :-
    must_be(callable, Goal).

data_path(File, Path) :-
    must_be(ground, File),
    (   prolog_load_context(directory, Folder)
    ->  true
    ;   working_directory(Folder, Folder)
    ),
    absolute_file_name(File, Path, [relative_to(Folder)]).

check_dataset_option(Option) :-
    (   compound(Option),
        compound_name_arguments(Option, Name, [Value]),
        ( distortion(Name, Largest), Type = between(0.0, Largest) ; Name-Type = text_line-between(4, 1000) )
    ->  must_be(Type, Value)
    ;   domain_error(dataset_option, Option)
    ).

% In the order in which declare_dataset/5 takes them.
distortion(shift, 1000.0).
distortion(rotate, 180.0).
distortion(scale, 0.9).
distortion(slant, 60.0).
distortion(warp, 1000.0).

read_dataset(Name, Source, Options, Program) :-
    findall(Limit, ( distortion(Kind, _), Option =.. [Kind, Limit], option(Option, Options, 0) ), Limits),
    option(text_line(Height), Options, 0),
    (   Source = rows(Row, Goal)
    ->  setup_call_cleanup(rows_new(Rows),
                           ( forall(Goal, rows_add(Program, Rows, Row)),
                             ( rows_count(Rows, 0) -> throw(error(no_examples(Goal), _)) ; true ),
                             declare_dataset(Program, Name, rows(Rows), Height, Limits)
                           ),
                           release(Rows))
    ;   declare_dataset(Program, Name, Source, Height, Limits)
    ),
    mark(Program, dataset, Name, declared).

%!  network(+Name:atom, :Architecture) is det.
%
%   Architecture is lenet(Outputs), crnn(Symbols), tensor(Outputs) or layers(List). With on(Backbone, Architecture), it
%   reads what the network Backbone makes of each input. Declaring a network again unchanged, as reloading its file
%   does, keeps what it has learned.

network(Name, Module:Architecture) :-
    must_be(atom, Name),
    (   subsumes_term(on(_, _), Architecture)
    ->  Architecture = on(Backbone, Own),
        must_be(atom, Backbone),
        architecture_layers(Own, OwnText, Layers),
        format(atom(Text), 'on(~q,~w)', [Backbone, OwnText]),
        Backbones = [Backbone]
    ;   architecture_layers(Architecture, Text, Layers),
        Backbones = []
    ),
    declare(Module, network, Name, make_network(Name, Text, Layers, Backbones)).

make_network(Name, Text, Layers, Backbones, Program) :-
    (   present(Program, network, Name, Text)
    ->  true
    ;   declare_layers(Program, Name, Text, Layers),
        maplist(put_on_backbone(Program, Name), Backbones),
        mark(Program, network, Name, Text)
    ).

declare(Module, Kind, Name, Goal) :-
    current_program(Program),
    (   present(Program, Kind, Name, host)
    ->  true
    ;   call(Goal, Program)
    ),
    retractall(declaration(Module, Kind, Name, _)),
    assertz(declaration(Module, Kind, Name, Goal)).

mark(Program, Kind, Name, What) :-
    retractall(present(Program, Kind, Name, _)),
    assertz(present(Program, Kind, Name, What)),
    declarations_changed.

%!  given_by_host(+Kind:oneof([dataset, network]), +Name:atom) is det.

given_by_host(Kind, Name) :-
    current_program(Program),
    mark(Program, Kind, Name, host).

%!  adopt_declarations(+Module) is det.
%
%   A module file is loaded only once. This gives the current program what its directives gave the first one.

adopt_declarations(Module) :-
    current_program(Program),
    forall(( declaration(Module, Kind, Name, Goal), \+ present(Program, Kind, Name, _) ),
           call(Goal, Program)).

%!  forget_program(+Program) is det.

forget_program(Program) :-
    retractall(present(Program, _, _, _)).

%!  program_network(?Name:atom, ?Architecture:atom) is nondet.

program_network(Name, Architecture) :-
    current_program(Program),
    present(Program, network, Name, Architecture).

%!  dataset_size(+Name:atom, -Rows:integer) is det.

dataset_size(Name, Rows) :-
    current_program(Program),
    (   dataset_size(Program, Name, Size)
    ->  Rows = Size
    ;   existence_error(dataset, Name)
    ).

%!  value(+Row, -Value) is det.
%
%   Value is a row of a data set as it is stored: a number, or nested lists of numbers.

value(Row, Value) :-
    current_program(Program),
    row_value(Program, Row, Value).
