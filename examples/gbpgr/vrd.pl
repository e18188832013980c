:- module(vrd,
          [ read_vrd/1,                 % +Folder
            read_detections/1,          % +File
            vrd_class/2,                % ?Number, ?Name
            vrd_predicate/2,            % ?Number, ?Name
            picture/2,                  % ?Picture, ?Split
            object/5,                   % ?Object, ?Picture, ?Class, ?Box, ?Features
            annotation/4,               % ?Picture, ?Subject, ?Predicate, ?Object
            detection/4                 % ?Picture, ?Box, ?Scores, ?Features
          ]).

/** <module> The files of the Visual Relationship Detection set (Lu et al., 2016)

A box is [Left, Top, Right, Bottom], in shares of its picture. Objects are numbered from 0. An annotated subject or
object may have a list of visual "features" beside its "bbox".
*/

:- use_module(library(http/json)).
:- use_module(library(hunch/rule_builders)).
:- use_module(library(zlib)).

:- dynamic vrd_class/2, vrd_predicate/2, picture/2, picture_size/3, object/5, annotation/4, detection/4.

%!  read_vrd(+Folder) is det.

read_vrd(Folder) :-
    forall(member(File-Fact-Arity, ['objects.json'-vrd_class-1, 'predicates.json'-vrd_predicate-2]),
           ( read_json(Folder, File, Texts),
             forall(nth0(Number, Texts, Text),
                    ( concept_name(Text, Arity, Name), Clause =.. [Fact, Number, Name], assertz(Clause) ))
           )),
    flag(vrd_objects, _, 0),
    forall(member(Split, [train, test]), read_split(Folder, Split)).

read_json(Folder, Name, Value) :-
    absolute_file_name(Name, Path, [relative_to(Folder), extensions(['', gz]), access(read)]),
    ( file_name_extension(_, gz, Path) -> Open = gzopen ; Open = open ),
    setup_call_cleanup(call(Open, Path, read, In), json_read_dict(In, Value), close(In)).

read_split(Folder, Split) :-
    format(atom(SizeFile), '~w_image_metadata.json', [Split]),
    format(atom(File), 'annotations_~w.json', [Split]),
    read_json(Folder, SizeFile, Sizes),
    forall(get_dict(Name, Sizes, Size),
           ( file_name_extension(Picture, _, Name), assertz(picture_size(Picture, Size.width, Size.height)) )),
    read_json(Folder, File, Pictures),
    dict_pairs(Pictures, _, Pairs),
    forall(member(Name-Relationships, Pairs),
           ( file_name_extension(Picture, _, Name),
             assertz(picture(Picture, Split)),
             forall(member(Each, Relationships), add_annotation(Picture, Each))
           )).

add_annotation(Picture, Relationship) :-
    add_object(Picture, Relationship.subject, Subject),
    add_object(Picture, Relationship.object, Object),
    vrd_predicate(Relationship.predicate, Predicate),
    assertz(annotation(Picture, Subject, Predicate, Object)).

add_object(Picture, Entry, Object) :-
    vrd_class(Entry.category, Class),
    box(Picture, Entry.bbox, Box),
    (   object(Object, Picture, Class, Box, _)
    ->  true
    ;   flag(vrd_objects, Object, Object + 1),
        assertz(object(Object, Picture, Class, Box, Entry.get(features, [])))
    ).

box(Picture, [YMin, YMax, XMin, XMax], [Left, Top, Right, Bottom]) :-
    once(picture_size(Picture, Width, Height)),
    Left is (XMin - 1) / float(Width), Right is XMax / float(Width),
    Top is (YMin - 1) / float(Height), Bottom is YMax / float(Height).

%!  read_detections(+File) is det.
%
%   File is JSON that maps the name of a picture to a list of {"bbox", "scores", "features"}, the last optional.

read_detections(File) :-
    read_json('.', File, Pictures),
    forall(( get_dict(Name, Pictures, Entries), member(Entry, Entries) ),
           ( file_name_extension(Picture, _, Name),
             box(Picture, Entry.bbox, Box),
             assertz(detection(Picture, Box, Entry.scores, Entry.get(features, [])))
           )).
