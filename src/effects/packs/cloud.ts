/** Infrastructure tools, and the command lines of clouds and hosting services. */
import { change, destroy, isLocalAddress, type Pack, tool } from './pack.ts';

const infrastructure = destroy('the infrastructure that this project manages');
const resource = destroy('a cloud resource');
const objects = destroy('objects in a bucket');
const applied = change('infrastructure');

const isLocalCluster = (context: string): boolean =>
  /^(kind-|k3d-|minikube$|docker-desktop$|orbstack$|rancher-desktop$)/.test(context);

const hostingApi =
  /\/\/(backboard\.railway\.(app|com)|api\.(fly\.io|machines\.dev|vercel\.com|netlify\.com|heroku\.com|render\.com|digitalocean\.com|hetzner\.cloud|linode\.com|cloudflare\.com|supabase\.com)|console\.neon\.tech)\//;

export const cloud: Pack = {
  'terraform tofu terragrunt cdktf': tool(
    [
      [/^(run-all |run )?(destroy\b|apply.* --?destroy( |$|=true))|^destroy-all/, infrastructure],
      // Without a saved plan, nobody has seen what it replaces or removes.
      [/^apply (-.* )?--?auto-approve/, destroy('whatever a plan that nobody has read removes')],
      [/^state (rm|push)|^workspace delete.* -force/, destroy('the record of what infrastructure exists')],
      [/^(run-all |run )?(apply|deploy|import|taint)\b/, applied],
    ],
    { valued: '-var -var-file -target --working-dir --terragrunt-working-dir' },
  ),
  pulumi: tool(
    [
      [/ --preview-only/],
      [/^(destroy|down|dn)\b/, infrastructure],
      [/^stack rm.* (--force|-f)|^state delete/, destroy('the record of what infrastructure exists')],
      [/^(up|update)\b/, applied],
    ],
    { valued: '-s --stack -C --cwd' },
  ),
  'cdk sam sst serverless sls amplify azd eksctl kops': tool(
    [[/^(destroy|delete|remove|down)\b|^env remove/, infrastructure]],
    { valued: '--profile --stage --region -a --app' },
  ),
  'kubectl oc k': tool(
    [
      // A controller starts these again.
      [/^delete (pods?|po|jobs?|replicasets?|rs|events?)[ /](?!.*(--all|-A)\b)/, change('a cluster')],
      [/^delete( (?<name>[^- ]\S*( [^- ]\S*)?))?/, destroy('resources in a cluster')],
      [/^(apply.* --prune|replace.* --force)/, destroy('resources in a cluster')],
      [/^(apply|create|replace|patch|scale|drain|set|rollout (restart|undo))\b/, change('a cluster')],
    ],
    {
      valued: '-n --namespace --context --kubeconfig --cluster -f --filename -k -l --selector -o --grace-period',
      isDisposable: ({ values }) => values('--context').some(isLocalCluster),
    },
  ),
  'helm helmfile': tool(
    [
      [
        /^(uninstall|delete|del|un|destroy)\b( (?<name>[^- ]\S*))?/,
        destroy('a release in a cluster, with its resources'),
      ],
      [/^(install|upgrade|rollback|apply|sync)\b/, change('a cluster')],
    ],
    {
      valued: '-n --namespace --kube-context --kubeconfig -f -e',
      isDisposable: ({ values }) => values('--kube-context').some(isLocalCluster),
    },
  ),
  aws: tool(
    [
      [/ help( |$)| --generate-cli-skeleton/],
      [/^s3 rb (?<name>\S+)/, destroy('a bucket')],
      [/^s3 rm (?<name>\S+).* --recursive/, objects],
      [/^s3 sync \S+ (?<name>s3:\S+).* --delete/, objects],
      // These hold no data, and are routine to remove.
      [/^\S+ delete-(message|message-batch|tags|object|item|change-set|alarms|log-stream)( |$)/, applied],
      [/^(?<name>\S+ (delete-|terminate-|purge-|batch-delete-|schedule-key-deletion|close-account)\S*)/, resource],
      [/^s3 (rm|(cp|mv|sync) \S+ s3:)|^\S+ (create|update|put|deploy|run)\b/, applied],
    ],
    {
      valued: '--profile --region --endpoint-url --output --query --exclude --include',
      isDisposable: ({ values }, { variables }) =>
        [...values('--endpoint-url'), variables?.AWS_ENDPOINT_URL ?? ''].some(isLocalAddress),
    },
  ),
  gcloud: tool(
    [
      [/^(config|components|auth|help|topic)\b/],
      [/^storage rm (?<name>\S+)(.* (-r|-R|--recursive)\b|(?<=\*))|^storage rsync.* --delete-unmatched/, objects],
      [/^([a-z-]+ ){1,5}(delete|destroy)( (?<name>[^- ]\S*)| |$)/, resource],
    ],
    { valued: '--project --account --configuration --zone --region --format --filter' },
  ),
  gsutil: tool([
    [/^rb /, destroy('a bucket')],
    [/^rm (?<name>\S+)(.* -[a-z]*[rR]|(?<=\*))|^rsync \S+ gs:(?!.* -n).* -r?dr?( |$)/, objects],
  ]),
  az: tool(
    [
      [/^(config|extension|account|alias|find)\b/],
      [/^([a-z-]+ ){1,5}(delete|delete-batch|purge)( |$)/, resource],
      [/^deployment .*create.* --mode=[cC]omplete(?!.* --what-if)/, infrastructure],
    ],
    { valued: '-n --name -g --resource-group --subscription --mode --query -o' },
  ),
  rsync: tool(
    [
      [/ -[a-z]*n[a-z]*( |$)/],
      [
        /\/ (?<name>[^ /]+:(\/|~\/?|\/(var\/www|srv|etc|opt|data|root|home(\/[^/ ]+)?)\/?)?) (.* )?--del/,
        destroy('a system, home or data folder of another machine'),
      ],
    ],
    { valued: '-e --exclude' },
  ),
  rclone: tool([[/ -n( |$)/], [/^(purge|delete|sync \S+) (?<name>\S+:\S*)(?!.* --backup-dir)( |$)/, objects]]),
  curl: (invocation) =>
    /\bmutation\b[\s\S]{0,300}\b((volume|service|environment|database)Delete|deleteVolume)\b/.test(
      invocation.args.join(' '),
    )
      ? [resource]
      : tool([[new RegExp(`${hostingApi.source}.* (-X|--request)=DELETE`), resource]], {
          valued: '-X --request -H -d',
        })(invocation),
  gh: tool(
    [
      [/^repo sync.* --force/, destroy('the commits of a branch that its source does not have')],
      [/^repo delete( (?<name>[^- ]\S*))?/, destroy('a repository, with its issues and pull requests')],
      [
        /^api \/?(?<name>repos\/[^/ ]+\/[^/ ]+|orgs\/[^/ ]+)\/? (.* )?(-X|--method)=(DELETE|delete)/,
        destroy('a repository, with its issues and pull requests'),
      ],
      [
        /^api \S+\/(protection|rulesets\/\S+|environments\/\S+|secrets\/\S+|refs\/heads\/(main|master)) (.* )?(-X|--method)=(DELETE|delete)/,
        destroy("a part of a repository's setup"),
      ],
      [
        /^(?<name>(issue|project|gist|secret|codespace) (delete|remove))/,
        destroy('something on GitHub that cannot be restored'),
      ],
    ],
    { valued: '-R --repo -X --method -H -f -F -q --jq' },
  ),
  glab: tool([[/^(repo|project) delete/, destroy('a repository, with its issues and merge requests')]]),
  heroku: tool([[/^(apps:destroy|apps:delete|destroy|addons:destroy)\b/, resource]]),
  'fly flyctl': tool([[/^((apps?|volumes?|vol|postgres|pg|mpg) )?(destroy|delete|rm)\b/, resource]], {
    valued: '-a --app',
  }),
  'vercel vc': tool([[/^((projects?|domains?|env|dns) )?(rm|remove)\b/, resource]]),
  'netlify ntl firebase': tool(
    [
      [
        /^(sites:delete|(firestore|firestore:databases|functions|hosting:sites):delete|database:remove|hosting:disable)\b/,
        resource,
      ],
    ],
    { valued: '-P --project' },
  ),
  wrangler: tool([[/^((d1|r2 bucket|kv[: ]namespace|pages project|queues|vectorize) )?delete\b/, resource]]),
  'railway doctl hcloud linode-cli neonctl neon pscale': tool([[/^([a-z0-9-]+ ){0,3}(delete|destroy)\b/, resource]]),
};
